package io.tablestoresync.worker.tablestore.timeseries;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.CreateTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.TimeseriesTableMeta;
import io.tablestoresync.api.expression.Column;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.worker.engine.connector.RetentionOptions;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.connector.TableKind;
import io.tablestoresync.worker.engine.connector.TimeToLive;
import io.tablestoresync.worker.engine.transform.KeyColumn;
import io.tablestoresync.worker.tablestore.table.AdminClient;
import io.tablestoresync.worker.tablestore.table.SdkTypes;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The service's description of a time series table.
 *
 * @param identity the stream ID, which differs for a later table of the same name; empty if there is no stream
 * @param createdMillis the stream's creation time, or 0
 */
public record TimeSeriesDescriptor(
        Timeseries.DescribeTimeseriesTableResponse description, String identity, long createdMillis)
        implements TableDescriptor {
    static final String MEASUREMENT = "_m_name";
    static final String DATA_SOURCE = "_data_source";
    static final String TAGS = "_tags";
    static final List<String> DEFAULT_KEYS = List.of(MEASUREMENT, DATA_SOURCE, TAGS);

    @Override
    public TableKind kind() {
        return TableKind.TIME_SERIES;
    }

    @Override
    public String streamId() {
        return identity;
    }

    @Override
    public long streamSinceMicros() {
        return 0;
    }

    public List<String> getSeriesKeys() {
        List<String> keys = getMeta().getTimeseriesKeySchemaList();
        return keys.isEmpty() ? DEFAULT_KEYS : keys;
    }

    /** The tags that have a key column of their own. */
    public List<String> getTagKeys() {
        return getSeriesKeys().stream()
                .filter(key -> !DEFAULT_KEYS.contains(key))
                .toList();
    }

    public List<String> getFieldKeys() {
        return getMeta().getFieldPrimaryKeySchemaList().stream()
                .map(OtsInternalApi.PrimaryKeySchema::getName)
                .toList();
    }

    List<KeyColumn> getFieldKeySchema() {
        return SdkTypes.toKeyColumns(getMeta().getFieldPrimaryKeySchemaList());
    }

    TimeSeriesDescriptor withKey(List<String> seriesKeys, List<KeyColumn> fieldKeys) {
        return withMeta(getMeta().toBuilder()
                .clearTimeseriesKeySchema()
                .addAllTimeseriesKeySchema(seriesKeys)
                .clearFieldPrimaryKeySchema()
                .addAllFieldPrimaryKeySchema(SdkTypes.toKeySchema(fieldKeys)));
    }

    TimeSeriesDescriptor withMeta(TimeseriesTableMeta.Builder meta) {
        return new TimeSeriesDescriptor(
                description.toBuilder().setTableMeta(meta).build(), identity, createdMillis);
    }

    @Override
    public TimeToLive timeToLive() {
        return TimeToLive.ofSeconds(getMeta().getTableOptions().getTimeToLive());
    }

    TimeToLive getMetadataTimeToLive() {
        return TimeToLive.ofSeconds(getMetaOptions().getMetaTimeToLive());
    }

    public boolean areAttributesLocked() {
        return getMetaOptions().hasAllowUpdateAttributes() && !getMetaOptions().getAllowUpdateAttributes();
    }

    /** Empty if the metadata options are the defaults. */
    public Optional<Timeseries.TimeseriesMetaOptions> getMetadataOptions() {
        boolean isCustomized = areAttributesLocked() || getMetadataTimeToLive().isFinite();
        return isCustomized ? Optional.of(getMetaOptions()) : Optional.empty();
    }

    /** The descriptor for a new table with the same schema. */
    TimeSeriesDescriptor copyWithName(String name, @Nullable Integer timeToLive) {
        var copy = description.toBuilder().clearAnalyticalStores();
        var table = copy.getTableMetaBuilder().setTableName(name);
        if (timeToLive != null) {
            table.getTableOptionsBuilder().setTimeToLive(timeToLive);
            // The service rejects a metadata time to live that is shorter than that of the points.
            if (TimeToLive.ofSeconds(timeToLive).seconds()
                    > getMetadataTimeToLive().seconds()) {
                table.getMetaOptionsBuilder().setMetaTimeToLive(timeToLive);
            }
        }
        copy.getLastpointIndexesBuilderList()
                .forEach(index -> index.setIndexTableName(AdminClient.deriveIndexName(
                        index.getIndexTableName(), getMeta().getTableName(), name)));
        return new TimeSeriesDescriptor(copy.build(), "", 0);
    }

    /** Omits the metadata options, because they could prevent copying the attributes. */
    @Override
    public TimeSeriesDescriptor asCreated() {
        return withMeta(getMeta().toBuilder().clearMetaOptions());
    }

    CreateTimeseriesTableRequest.Builder toCreateRequest() {
        TimeseriesTableMeta.Builder table = getMeta().toBuilder().clearStatus().clearMetaOptions();
        if (getSeriesKeys().equals(DEFAULT_KEYS) && getFieldKeys().isEmpty()) {
            // Some regions reject any key schema.
            table.clearTimeseriesKeySchema();
        }
        var request =
                CreateTimeseriesTableRequest.newBuilder().setTableMeta(table).setEnableAnalyticalStore(false);
        indexNames().forEach(name -> request.addLastpointIndexMetasBuilder().setIndexTableName(name));
        return request;
    }

    List<String> getAnalyticalStores() {
        return description.getAnalyticalStoresList().stream()
                .map(Timeseries.TimeseriesAnalyticalStore::getStoreName)
                .toList();
    }

    @Override
    public List<String> indexNames() {
        return description.getLastpointIndexesList().stream()
                .map(Timeseries.TimeseriesLastpointIndex::getIndexTableName)
                .toList();
    }

    Timeseries.TimeseriesMetaOptions getMetaOptions() {
        return getMeta().getMetaOptions();
    }

    TimeseriesTableMeta getMeta() {
        return description.getTableMeta();
    }

    @Override
    public RetentionOptions getRetention() {
        return new RetentionOptions(timeToLive().seconds(), 1);
    }

    @Override
    public boolean hasSameRetention(TableDescriptor other) {
        return getRetention().equals(other.getRetention())
                && getMetaOptions().equals(((TimeSeriesDescriptor) other).getMetaOptions());
    }

    @Override
    public Set<Column> listDeclaredColumns() {
        Set<Column> columns = new LinkedHashSet<>(Column.POINT_COLUMNS);
        getTagKeys().forEach(name -> columns.add(new Column(Role.TAG, name)));
        getFieldKeys().forEach(name -> columns.add(new Column(Role.KEY, name)));
        return columns;
    }

    @Override
    public boolean hasDeletes() {
        return false;
    }

    @Override
    public boolean isEncrypted() {
        return false;
    }

    @Override
    public int getMaxNameLength() {
        return 128;
    }

    /** The key columns of this table that do not distinguish rows in {@code target}. */
    List<String> findKeysMissingFrom(TimeSeriesDescriptor target) {
        List<String> lost = new ArrayList<>(getSeriesKeys());
        lost.removeAll(target.getSeriesKeys());
        if (target.getSeriesKeys().contains(TAGS)) {
            // _tags contains every tag that has no column of its own.
            lost.retainAll(DEFAULT_KEYS);
        }
        getFieldKeys().stream()
                .filter(key -> !target.getFieldKeys().contains(key))
                .forEach(lost::add);
        return lost;
    }
}
