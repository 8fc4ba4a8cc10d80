package io.tablestoresync.emulator;

import static com.alicloud.openservices.tablestore.model.PrimaryKeyType.BOOLEAN;
import static com.alicloud.openservices.tablestore.model.PrimaryKeyType.INTEGER;
import static com.alicloud.openservices.tablestore.model.PrimaryKeyType.STRING;
import static io.tablestoresync.emulator.ErrorAssertions.assertInvalid;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.ComputeSplitsBySizeRequest;
import com.alicloud.openservices.tablestore.model.CreateTableRequest;
import com.alicloud.openservices.tablestore.model.IndexMeta;
import com.alicloud.openservices.tablestore.model.PrimaryKey;
import com.alicloud.openservices.tablestore.model.PrimaryKeyColumn;
import com.alicloud.openservices.tablestore.model.PrimaryKeySchema;
import com.alicloud.openservices.tablestore.model.PrimaryKeyType;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.alicloud.openservices.tablestore.model.Row;
import com.alicloud.openservices.tablestore.model.RowPutChange;
import com.alicloud.openservices.tablestore.model.Split;
import com.alicloud.openservices.tablestore.model.StoragePolicyType;
import com.alicloud.openservices.tablestore.model.StreamColumn;
import com.alicloud.openservices.tablestore.model.StreamColumnType;
import com.alicloud.openservices.tablestore.model.StreamSpecification;
import com.alicloud.openservices.tablestore.model.TableMeta;
import com.alicloud.openservices.tablestore.model.TableOptions;
import com.alicloud.openservices.tablestore.model.TieredStoragePolicy;
import com.alicloud.openservices.tablestore.model.timeseries.CreateTimeseriesLastpointIndexRequest;
import com.alicloud.openservices.tablestore.model.timeseries.DeleteTimeseriesLastpointIndexRequest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Boolean key columns, lastpoint indexes, storage policies and stream columns of wide tables. */
class WideSchemaTest {
    @RegisterExtension
    final EmulatorFixture fixture = new EmulatorFixture();

    private final WideTableFixture table = new WideTableFixture(fixture, "orders");

    @Test
    void sortsFalseBeforeTrueAndSplitsBetweenThem() {
        fixture.emulator.configure(settings -> settings.splitBytes(1));
        fixture.wideClient.createTable(buildRequest(STRING, BOOLEAN));
        table.writeBatch(new RowPutChange("orders", buildKey(true)), new RowPutChange("orders", buildKey(false)));

        assertThat(table.readRows()).extracting(Row::getPrimaryKey).containsExactly(buildKey(false), buildKey(true));
        assertThat(fixture.wideClient
                        .computeSplitsBySize(new ComputeSplitsBySizeRequest("orders", 1))
                        .getSplits())
                .extracting(Split::getUpperBound)
                .startsWith(buildKey(true));
    }

    @Test
    void rejectsBooleanPartitionKey() {
        assertInvalid("BOOLEAN", () -> fixture.wideClient.createTable(buildRequest(BOOLEAN, STRING)));
    }

    @Test
    void describesLastpointIndexWithKeyPrefixAndBaseTableStream() {
        fixture.wideClient.createTable(buildRequest(STRING, INTEGER));
        var request = new CreateTimeseriesLastpointIndexRequest("orders", "latest", true);
        request.setCreateOnWideColumnTable(true);
        request.setLastpointIndexPrimaryKeyNames(List.of("k0"));
        fixture.timeseriesClient.createTimeseriesLastpointIndex(request);
        var index = new WideTableFixture(fixture, "latest");

        assertThat(index.describeTable().getTableMeta().getPrimaryKeyList())
                .containsExactly(new PrimaryKeySchema("k0", STRING));
        assertThat(index.describeTable().getStreamDetails().isEnableStream()).isFalse();
        table.updateTable(update -> update.setStreamSpecification(new StreamSpecification(true, 24)));
        assertThat(index.describeTable().getStreamDetails().isEnableStream()).isTrue();

        assertThat(fixture.wideClient.listTable().getTableNames()).containsExactly("orders");
        assertThat(table.describeTable().getIndexMeta()).isEmpty();
        fixture.sendControlRequest("POST", "settings?listsLastpointIndexes=true&describesWideLastpointIndexes=true");
        assertThat(fixture.wideClient.listTable().getTableNames()).containsExactly("orders", "latest");
        assertThat(table.describeTable().getIndexMeta())
                .extracting(IndexMeta::getIndexName)
                .containsExactly("latest");

        fixture.timeseriesClient.deleteTimeseriesLastpointIndex(
                new DeleteTimeseriesLastpointIndexRequest("orders", "latest"));
        assertThat(fixture.wideClient.listTable().getTableNames()).containsExactly("orders");
    }

    @Test
    void describesStoragePolicyAndStreamColumns() {
        var policy = new TieredStoragePolicy(true);
        policy.setType(StoragePolicyType.SPT_BY_TIMESTAMP);
        policy.setHotRetentionPeriod(604_800L);
        var stream = new StreamSpecification(true, 24);
        stream.setNewColumnsToGet(new StreamColumn(StreamColumnType.SPECIFIED_COLUMN, List.of("n")));
        CreateTableRequest request = buildRequest(STRING);
        request.setStoragePolicy(policy);
        request.setStreamSpecification(stream);

        fixture.wideClient.createTable(request);

        assertThat(table.describeTable().getStoragePolicy().getHotRetentionPeriod())
                .isEqualTo(604_800L);
        assertThat(table.describeTable().getStreamDetails().getNewColumnsToGet().getColumnNames())
                .containsExactly("n");
    }

    private static CreateTableRequest buildRequest(PrimaryKeyType... keyTypes) {
        var meta = new TableMeta("orders");
        for (int index = 0; index < keyTypes.length; index++) {
            meta.addPrimaryKeyColumn("k" + index, keyTypes[index]);
        }
        return new CreateTableRequest(meta, new TableOptions(-1, 1));
    }

    private static PrimaryKey buildKey(boolean flag) {
        return new PrimaryKey(List.of(
                new PrimaryKeyColumn("k0", PrimaryKeyValue.fromString("a")),
                new PrimaryKeyColumn("k1", PrimaryKeyValue.fromBoolean(flag))));
    }
}
