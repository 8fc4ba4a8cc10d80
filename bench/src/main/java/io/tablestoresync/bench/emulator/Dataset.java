package io.tablestoresync.bench.emulator;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Identical generated source tables, and discarding target tables with the same names.
 *
 * @param rows the row count of each table
 * @param readableTarget the target also serves the source's rows, so that a copy can be verified without being stored
 * @param backlogShards the shard count of a stream that also contains the rows, or 0 if only a scan returns them
 * @param load the writes after the existing rows have been copied; null unless the job is Continuous
 */
public record Dataset(
        @JsonProperty("shape") DataProfile profile,
        long rows,
        int tableCount,
        boolean readableTarget,
        int backlogShards,
        @Nullable Load load) {
    public static final String SOURCE_INSTANCE = "source";
    public static final String TARGET_INSTANCE = "target";

    public static Dataset of(DataProfile profile, long rows) {
        return new Dataset(profile, Math.max(1, rows), 1, false, 0, null);
    }

    public Dataset withRows(long count) {
        return new Dataset(profile, Math.max(1, count), tableCount, readableTarget, backlogShards, load);
    }

    public Dataset withTableCount(int tables) {
        return new Dataset(profile, rows, tables, readableTarget, backlogShards, load);
    }

    public Dataset withReadableTarget() {
        return new Dataset(profile, rows, tableCount, true, backlogShards, load);
    }

    public Dataset withBacklog(int shards) {
        return new Dataset(profile, rows, tableCount, readableTarget, shards, load);
    }

    public Dataset withLoad(Load writes) {
        return new Dataset(profile, rows, tableCount, readableTarget, backlogShards, writes);
    }

    public boolean hasBacklog() {
        return backlogShards > 0;
    }

    /** Unique per dataset, because after a snapshot, an Incremental job on the same target reads past its window. */
    public String getTableName() {
        return profile.name().toLowerCase(Locale.ROOT) + "_" + rows + (readableTarget ? "_readable" : "")
                + (hasBacklog() ? "_backlog" + backlogShards : "")
                + (load == null ? "" : "_load" + load.rowsPerSecond())
                + (tableCount > 1 ? "_of" + tableCount + "_" : "");
    }

    /** With several tables, each name has its index as a suffix. */
    public List<String> getTableNames() {
        return tableCount == 1
                ? List.of(getTableName())
                : IntStream.range(0, tableCount)
                        .mapToObj(index -> getTableName() + index)
                        .toList();
    }

    public String getSourcePath() {
        return SOURCE_INSTANCE + "/" + getTableName();
    }

    public String getTargetPath() {
        return TARGET_INSTANCE + "/" + getTableName();
    }

    List<String> toEmulatorArguments() {
        String size = "=" + rows + ":" + profile;
        List<String> arguments = new ArrayList<>();
        for (String table : getTableNames()) {
            String source = SOURCE_INSTANCE + "/" + table;
            String target = TARGET_INSTANCE + "/" + table;
            arguments.add("--generate=" + source + size);
            arguments.add("--discard=" + target + ":" + profile);
            if (readableTarget) {
                arguments.add("--generate=" + target + size);
            }
            if (hasBacklog()) {
                arguments.add("--backlog=" + source + "=" + backlogShards);
            }
        }
        return arguments;
    }
}
