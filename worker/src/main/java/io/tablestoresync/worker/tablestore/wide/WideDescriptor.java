package io.tablestoresync.worker.tablestore.wide;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.DescribeTableResponse;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.IndexMeta;
import com.google.common.collect.Lists;
import io.tablestoresync.api.expression.Column;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.worker.engine.connector.RetentionOptions;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.connector.TableKind;
import io.tablestoresync.worker.engine.connector.TimeToLive;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The service's description of a wide table. */
public record WideDescriptor(DescribeTableResponse description) implements TableDescriptor {
    /** The maximum allowed difference between a version and its write time. */
    static final long MAX_DEVIATION_SECONDS = Long.MAX_VALUE / 1_000_000;

    private static final long DEFAULT_DEVIATION_SECONDS = 86_400;

    /** Shorter than the time until a new table accepts writes. */
    private static final long CREATION_TOLERANCE_MICROS = 1_000_000;

    @Override
    public TableKind kind() {
        return TableKind.WIDE;
    }

    @Override
    public String identity() {
        return description.getCreationTime() == 0 ? "" : Long.toString(description.getCreationTime());
    }

    @Override
    public String streamId() {
        var stream = description.getStreamDetails();
        return stream.getEnableStream() ? stream.getStreamId() : "";
    }

    @Override
    public long streamSinceMicros() {
        long enabledMicros = description.getStreamDetails().getLastEnableTime();
        return enabledMicros - description.getCreationTime() > CREATION_TOLERANCE_MICROS ? enabledMicros : 0;
    }

    @Override
    public long createdMillis() {
        return description.getCreationTime() / 1000;
    }

    @Override
    public TimeToLive timeToLive() {
        return TimeToLive.ofSeconds(getOptions().getTimeToLive());
    }

    /** Omits secondary indexes, because a table that has one may reject cells with explicit versions. */
    @Override
    public WideDescriptor asCreated() {
        var created = description.toBuilder().clearIndexMetas();
        // Permanent, because later runs also write old versions.
        created.getTableOptionsBuilder().setDeviationCellVersionInSec(MAX_DEVIATION_SECONDS);
        return new WideDescriptor(created.build());
    }

    public List<OtsInternalApi.PrimaryKeySchema> getKeySchema() {
        return description.getTableMeta().getPrimaryKeyList();
    }

    @Override
    public List<String> indexNames() {
        return Lists.transform(description.getIndexMetasList(), IndexMeta::getName);
    }

    /** The lastpoint indexes that the description lists. The service may list none. */
    List<String> getLastpointIndexNames() {
        return description.getIndexMetasList().stream()
                .filter(this::isLastpointIndex)
                .map(IndexMeta::getName)
                .toList();
    }

    /** Two tables never have the same stream, but a table and its lastpoint index do. */
    public boolean isLastpointIndexOf(WideDescriptor table) {
        return !streamId().isEmpty() && streamId().equals(table.streamId()) && table.isProperKeyPrefix(getKeyNames());
    }

    /** The secondary indexes as they were created: without the table's key columns, which the service appends. */
    List<IndexMeta> getSecondaryIndexes() {
        return description.getIndexMetasList().stream()
                .filter(index -> !isLastpointIndex(index))
                .map(this::toDeclaredIndex)
                .toList();
    }

    private IndexMeta toDeclaredIndex(IndexMeta index) {
        List<String> indexKey = index.getPrimaryKeyList();
        int minCount = index.getIndexType() == OtsInternalApi.IndexType.IT_LOCAL_INDEX ? 2 : 1;
        var declared = index.toBuilder().clearIndexSyncPhase();
        for (int count = minCount; count < indexKey.size(); count++) {
            List<String> prefix = indexKey.subList(0, count);
            var completedKey =
                    Stream.concat(prefix.stream(), getKeyNames().stream()).distinct();
            if (completedKey.toList().equals(indexKey)) {
                return declared.clearPrimaryKey().addAllPrimaryKey(prefix).build();
            }
        }
        return declared.build();
    }

    List<OtsInternalApi.DefinedColumnSchema> getDefinedColumns() {
        return description.getTableMeta().getDefinedColumnList();
    }

    int getMaxVersions() {
        return Math.max(1, getOptions().getMaxVersions());
    }

    long getDeviationMillis() {
        long seconds = getOptions().hasDeviationCellVersionInSec()
                ? getOptions().getDeviationCellVersionInSec()
                : DEFAULT_DEVIATION_SECONDS;
        return 1000 * Math.min(MAX_DEVIATION_SECONDS, seconds);
    }

    boolean allowsUpdates() {
        return !getOptions().hasAllowUpdate() || getOptions().getAllowUpdate();
    }

    /** Whether an update also assigns a new version to the columns that it does not modify. */
    boolean restampsOnUpdate() {
        return getOptions().getUpdateFullRow();
    }

    OtsInternalApi.CreateTableRequest.Builder toCreateRequest() {
        var request = OtsInternalApi.CreateTableRequest.newBuilder()
                .setTableMeta(
                        description.getTableMeta().toBuilder().clearTableId().clearGlobalTableId())
                .setTableOptions(asCreated().getOptions());
        var reserved = description.getReservedThroughputDetails().getCapacityUnit();
        var capacity = request.getReservedThroughputBuilder().getCapacityUnitBuilder();
        capacity.setRead(reserved.getRead()).setWrite(reserved.getWrite());

        OtsInternalApi.StreamDetails stream = description.getStreamDetails();
        if (stream.getEnableStream()) {
            var spec = request.getStreamSpecBuilder().setEnableStream(true);
            spec.setExpirationTime(stream.getExpirationTime()).addAllColumnsToGet(stream.getColumnToGetList());
            // INVALID, the default type, means that the option is not set.
            if (stream.getOldColumnsToGet().getType() != OtsInternalApi.StreamColumnType.INVALID) {
                spec.setOldColumnsToGet(stream.getOldColumnsToGet());
            }
            if (stream.getNewColumnsToGet().getType() != OtsInternalApi.StreamColumnType.INVALID) {
                spec.setNewColumnsToGet(stream.getNewColumnsToGet());
            }
        }
        if (description.getStoragePolicy().getEnableTieredStorage()) {
            request.setStoragePolicy(description.getStoragePolicy());
        }
        OtsInternalApi.SSEDetails encryption = description.getSseDetails();
        if (encryption.getEnable()) {
            request.getSseSpecBuilder().setEnable(true).setKeyType(encryption.getKeyType());
            if (encryption.getKeyType() == OtsInternalApi.SSEKeyType.SSE_BYOK) {
                request.getSseSpecBuilder().setKeyId(encryption.getKeyId()).setRoleArn(encryption.getRoleArn());
            }
        }
        return request;
    }

    /** No field identifies one. A secondary index of this form would only repeat the table's key. */
    private boolean isLastpointIndex(IndexMeta index) {
        return index.getDefinedColumnCount() == 0 && isProperKeyPrefix(index.getPrimaryKeyList());
    }

    private boolean isProperKeyPrefix(List<String> columnNames) {
        return columnNames.size() < getKeySchema().size()
                && getKeyNames().subList(0, columnNames.size()).equals(columnNames);
    }

    public List<String> getKeyNames() {
        return Lists.transform(getKeySchema(), OtsInternalApi.PrimaryKeySchema::getName);
    }

    OtsInternalApi.TableOptions getOptions() {
        return description.getTableOptions();
    }

    @Override
    public RetentionOptions getRetention() {
        return new RetentionOptions(timeToLive().seconds(), getMaxVersions());
    }

    @Override
    public Set<Column> listDeclaredColumns() {
        Set<Column> columns = new LinkedHashSet<>();
        getKeySchema().forEach(column -> columns.add(new Column(Role.KEY, column.getName())));
        getDefinedColumns().forEach(column -> columns.add(new Column(Role.FIELD, column.getName())));
        return columns;
    }

    @Override
    public boolean hasDeletes() {
        return true;
    }

    @Override
    public boolean isEncrypted() {
        return description.getSseDetails().getEnable();
    }

    @Override
    public int getMaxNameLength() {
        return 255;
    }
}
