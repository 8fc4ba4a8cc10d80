package io.tablestoresync.emulator;

import static com.google.common.base.Defaults.defaultValue;
import static com.google.common.base.Preconditions.checkArgument;

import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The emulator's performance limits, and its behaviour where that of the service is unknown. The component names are
 * also the setting names of {@code --set} and {@code /control/settings}.
 *
 * @param latency added to every response
 * @param ratePerKey written rows per second for each access key, enforced by delaying responses; 0 for no limit
 * @param warmUp how long a subsequently created table rejects reads and writes
 * @param warmUpError the error returned during {@code warmUp}
 * @param emptyPageEvery every n-th page is empty but has a next token; 0 for never
 * @param pageRows maximum rows per page, regardless of the requested limit
 * @param pageBytes maximum size of a page with more than one row
 * @param badRowsFailRequest whether an invalid row fails the whole time series write, or only that row
 * @param refuseExpiredPoints whether a point older than the table's TTL is invalid, or is accepted and hidden
 * @param refuseNonFinite whether a point with NaN or infinity is invalid, or is stored
 * @param firstDuplicateWins whether the first or the last of two points with the same key in a put is stored
 * @param mergeAttributes whether UpdateTimeseriesMeta merges attributes, or replaces them
 * @param maxMetaBatch maximum series per UpdateTimeseriesMeta or DeleteTimeseriesMeta request
 * @param fieldSuffixes the letters after the colon in the names of integer, boolean, double, string and binary cells
 * @param streamRetention how long streams retain records, in whole hours
 * @param initialShards the shard count of a subsequently created stream
 * @param shardsPerPage maximum shards per DescribeStream response
 * @param seekSteps the number of GetShardIterator calls that a seek by timestamp requires
 * @param seekEarlyBy how far before the requested timestamp a seek positions the iterator
 * @param seekBeforeRetentionFails whether a seek before the retention window fails, or silently starts later
 * @param mayMoreRecord how GetStreamRecord reports that more records exist
 * @param trimmedAsTunnelError whether a trimmed position returns a Tunnel 400, or a 404 with its own code
 * @param emptyFinishedIterator whether a finished shard's next iterator is an empty string, or absent
 * @param iteratorsExpire whether an iterator older than the retention is trimmed even if no record was
 * @param streamDelay the delay until a write's record is readable
 * @param tableQuota the table slots of each instance
 * @param tableOperationsPerSecond limit on calls that create, describe, list, update or delete tables; 0 for no limit
 * @param splitBytes maximum data size of a wide table's split, regardless of the requested size
 * @param badVersionsFailRequest whether an out-of-range cell version fails the whole batch, or only its row
 * @param listsIndexTables whether ListTable returns secondary indexes
 * @param listsLastpointIndexes whether ListTable returns lastpoint indexes
 * @param listsTimeseriesTables whether ListTable returns time series tables
 * @param completesIndexKeys whether an index description appends the base table's remaining key columns
 * @param indexesBlockDelete whether DeleteTable rejects a table with secondary indexes, or deletes them too
 * @param indexesRestrictWrites whether a table with a secondary index rejects explicit versions and duplicate keys
 * @param encryption how CreateTable handles a request for server-side encryption
 * @param describesWideLastpointIndexes whether DescribeTable lists a wide table's lastpoint indexes among its secondary
 *     indexes
 */
public record Settings(
        Duration latency,
        int ratePerKey,
        Duration warmUp,
        WarmUpError warmUpError,
        int emptyPageEvery,
        int pageRows,
        int pageBytes,
        boolean badRowsFailRequest,
        boolean refuseExpiredPoints,
        boolean refuseNonFinite,
        boolean firstDuplicateWins,
        boolean mergeAttributes,
        int maxMetaBatch,
        String fieldSuffixes,
        Duration streamRetention,
        int initialShards,
        int shardsPerPage,
        int seekSteps,
        Duration seekEarlyBy,
        boolean seekBeforeRetentionFails,
        MayMoreRecord mayMoreRecord,
        boolean trimmedAsTunnelError,
        boolean emptyFinishedIterator,
        boolean iteratorsExpire,
        Duration streamDelay,
        int tableQuota,
        int tableOperationsPerSecond,
        int splitBytes,
        boolean badVersionsFailRequest,
        boolean listsIndexTables,
        boolean listsLastpointIndexes,
        boolean listsTimeseriesTables,
        boolean completesIndexKeys,
        boolean indexesBlockDelete,
        boolean indexesRestrictWrites,
        EncryptionSupport encryption,
        boolean describesWideLastpointIndexes) {

    /** Disables the limit of {@code pageRows}, {@code pageBytes} or {@code splitBytes}. */
    public static final int UNLIMITED = Integer.MAX_VALUE;

    private static final List<RecordComponent> COMPONENTS = List.of(Settings.class.getRecordComponents());

    /** A setting that is not listed here defaults to 0 or false. */
    public static final Settings DEFAULTS = new Builder()
            .latency(Duration.ZERO)
            .warmUp(Duration.ZERO)
            .warmUpError(WarmUpError.TABLE_NOT_READY)
            .pageRows(UNLIMITED)
            .pageBytes(4 << 20)
            .badRowsFailRequest(true)
            .maxMetaBatch(200)
            .fieldSuffixes("ibdsx")
            .streamRetention(Duration.ofHours(24))
            .initialShards(1)
            .shardsPerPage(100)
            .seekSteps(1)
            .seekEarlyBy(Duration.ZERO)
            .mayMoreRecord(MayMoreRecord.TRUE_WITH_LAST_RECORD)
            .streamDelay(Duration.ZERO)
            .tableQuota(64)
            .splitBytes(UNLIMITED)
            .completesIndexKeys(true)
            .indexesRestrictWrites(true)
            .encryption(EncryptionSupport.SUPPORTED)
            .build();

    public enum WarmUpError {
        TABLE_NOT_READY,
        OBJECT_NOT_EXIST,
        PARTITION_UNAVAILABLE,
        /** For time series writes; other requests get {@link #TABLE_NOT_READY}. */
        PARAMETER_INVALID
    }

    public enum MayMoreRecord {
        /** As on a cluster without table groups, where an empty page means that the reader has caught up. */
        ABSENT,
        EXACT,
        TRUE_WITH_LAST_RECORD
    }

    /** Only some regions offer encryption, and how the others respond is not documented. */
    public enum EncryptionSupport {
        SUPPORTED,
        /** CreateTable fails with {@code OTSParameterInvalid}. */
        REJECTED,
        /** CreateTable succeeds, and the table is not encrypted. */
        IGNORED
    }

    public Settings {
        checkArgument(!latency.isNegative() && !warmUp.isNegative(), "latency and warmUp must not be negative");
        checkArgument(ratePerKey >= 0, "ratePerKey must not be negative");
        checkArgument(emptyPageEvery == 0 || emptyPageEvery >= 2, "emptyPageEvery must be 0, or at least 2");
        checkArgument(pageRows > 0 && pageBytes > 0, "pageRows and pageBytes must be positive");
        checkArgument(maxMetaBatch > 0, "maxMetaBatch must be positive");
        checkArgument(fieldSuffixes.length() == 5, "fieldSuffixes must be five letters");
        checkArgument(
                streamRetention.toHours() > 0 && streamRetention.equals(streamRetention.truncatedTo(ChronoUnit.HOURS)),
                "streamRetention must be whole hours, and at least 1h");
        checkArgument(
                initialShards > 0 && shardsPerPage > 0 && seekSteps > 0,
                "initialShards, shardsPerPage and seekSteps must be positive");
        checkArgument(
                !seekEarlyBy.isNegative() && !streamDelay.isNegative(),
                "seekEarlyBy and streamDelay must not be negative");
        checkArgument(tableQuota > 0 && splitBytes > 0, "tableQuota and splitBytes must be positive");
        checkArgument(tableOperationsPerSecond >= 0, "tableOperationsPerSecond must not be negative");
    }

    /** Returns a copy with {@code change} applied. */
    public Settings with(Consumer<Builder> change) {
        var builder = new Builder();
        try {
            for (RecordComponent component : COMPONENTS) {
                builder.set(component.getName(), component.getAccessor().invoke(this));
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        change.accept(builder);
        return builder.build();
    }

    /** Each typed method sets the component of the same name. */
    public static final class Builder {
        private final Map<String, Object> values = new HashMap<>();

        private Builder() {}

        /** {@code value} must have the type of the component {@code name}. */
        public Builder set(String name, Object value) {
            values.put(name, value);
            return this;
        }

        public Builder latency(Duration value) {
            return set("latency", value);
        }

        public Builder ratePerKey(int value) {
            return set("ratePerKey", value);
        }

        public Builder warmUp(Duration value) {
            return set("warmUp", value);
        }

        public Builder warmUpError(WarmUpError value) {
            return set("warmUpError", value);
        }

        public Builder emptyPageEvery(int value) {
            return set("emptyPageEvery", value);
        }

        public Builder pageRows(int value) {
            return set("pageRows", value);
        }

        public Builder pageBytes(int value) {
            return set("pageBytes", value);
        }

        public Builder badRowsFailRequest(boolean value) {
            return set("badRowsFailRequest", value);
        }

        public Builder refuseExpiredPoints(boolean value) {
            return set("refuseExpiredPoints", value);
        }

        public Builder refuseNonFinite(boolean value) {
            return set("refuseNonFinite", value);
        }

        public Builder firstDuplicateWins(boolean value) {
            return set("firstDuplicateWins", value);
        }

        public Builder mergeAttributes(boolean value) {
            return set("mergeAttributes", value);
        }

        public Builder maxMetaBatch(int value) {
            return set("maxMetaBatch", value);
        }

        public Builder fieldSuffixes(String value) {
            return set("fieldSuffixes", value);
        }

        public Builder streamRetention(Duration value) {
            return set("streamRetention", value);
        }

        public Builder initialShards(int value) {
            return set("initialShards", value);
        }

        public Builder shardsPerPage(int value) {
            return set("shardsPerPage", value);
        }

        public Builder seekSteps(int value) {
            return set("seekSteps", value);
        }

        public Builder seekEarlyBy(Duration value) {
            return set("seekEarlyBy", value);
        }

        public Builder mayMoreRecord(MayMoreRecord value) {
            return set("mayMoreRecord", value);
        }

        public Builder trimmedAsTunnelError(boolean value) {
            return set("trimmedAsTunnelError", value);
        }

        public Builder emptyFinishedIterator(boolean value) {
            return set("emptyFinishedIterator", value);
        }

        public Builder streamDelay(Duration value) {
            return set("streamDelay", value);
        }

        public Builder tableQuota(int value) {
            return set("tableQuota", value);
        }

        public Builder tableOperationsPerSecond(int value) {
            return set("tableOperationsPerSecond", value);
        }

        public Builder splitBytes(int value) {
            return set("splitBytes", value);
        }

        public Builder badVersionsFailRequest(boolean value) {
            return set("badVersionsFailRequest", value);
        }

        public Builder listsIndexTables(boolean value) {
            return set("listsIndexTables", value);
        }

        public Builder listsLastpointIndexes(boolean value) {
            return set("listsLastpointIndexes", value);
        }

        public Builder listsTimeseriesTables(boolean value) {
            return set("listsTimeseriesTables", value);
        }

        public Builder completesIndexKeys(boolean value) {
            return set("completesIndexKeys", value);
        }

        public Builder indexesBlockDelete(boolean value) {
            return set("indexesBlockDelete", value);
        }

        public Builder indexesRestrictWrites(boolean value) {
            return set("indexesRestrictWrites", value);
        }

        public Builder encryption(EncryptionSupport value) {
            return set("encryption", value);
        }

        public Builder describesWideLastpointIndexes(boolean value) {
            return set("describesWideLastpointIndexes", value);
        }

        private Settings build() {
            Class<?>[] types = COMPONENTS.stream().map(RecordComponent::getType).toArray(Class<?>[]::new);
            Object[] arguments = COMPONENTS.stream()
                    .map(component -> values.getOrDefault(component.getName(), defaultValue(component.getType())))
                    .toArray();
            try {
                return Settings.class.getConstructor(types).newInstance(arguments);
            } catch (ReflectiveOperationException e) {
                throw e.getCause() instanceof IllegalArgumentException invalid ? invalid : new IllegalStateException(e);
            }
        }
    }
}
