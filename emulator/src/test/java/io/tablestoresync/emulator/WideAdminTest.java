package io.tablestoresync.emulator;

import static io.tablestoresync.emulator.ErrorAssertions.assertInvalid;
import static io.tablestoresync.emulator.ErrorAssertions.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.CreateTableRequest;
import com.alicloud.openservices.tablestore.model.DefinedColumnType;
import com.alicloud.openservices.tablestore.model.DeleteIndexRequest;
import com.alicloud.openservices.tablestore.model.DeleteTableRequest;
import com.alicloud.openservices.tablestore.model.IndexMeta;
import com.alicloud.openservices.tablestore.model.PrimaryKeySchema;
import com.alicloud.openservices.tablestore.model.RowChange;
import com.alicloud.openservices.tablestore.model.TableOptions;
import com.alicloud.openservices.tablestore.model.search.CreateSearchIndexRequest;
import com.alicloud.openservices.tablestore.model.search.FieldSchema;
import com.alicloud.openservices.tablestore.model.search.FieldType;
import com.alicloud.openservices.tablestore.model.search.IndexSchema;
import com.alicloud.openservices.tablestore.model.search.ListSearchIndexRequest;
import com.alicloud.openservices.tablestore.model.search.SearchIndexInfo;
import com.alicloud.openservices.tablestore.model.timeseries.CreateTimeseriesLastpointIndexRequest;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WideAdminTest {
    @RegisterExtension
    final EmulatorFixture fixture =
            new EmulatorFixture(Emulator.builder().clock(Clock.fixed(Instant.now(), ZoneOffset.UTC)));

    private final WideTableFixture table = new WideTableFixture(fixture, "t");
    private final WideTableFixture index = new WideTableFixture(fixture, "by_city");

    @Test
    void exposesIndexAsReadOnlyTable() {
        createIndexedTable(new TableOptions(-1, 1), "city");
        table.writeBatch(table.newPut("a").addColumn("city", ColumnValue.fromString("Oslo")), table.newPut("b"));

        assertThat(index.describeTable().getTableMeta().getPrimaryKeyList())
                .extracting(PrimaryKeySchema::getName)
                .containsExactly("city", "id");
        assertThat(index.readRows())
                .extracting(row ->
                        row.getPrimaryKey().getPrimaryKeyColumn(0).getValue().asString())
                .containsExactly("Oslo");
        assertThat(index.writeBatch(index.newPut("a"))).containsExactly("0 OTSParameterInvalid");
        assertRejected(409, "OTSObjectAlreadyExist", "exists", () -> index.createTable(new TableOptions(-1, 1)));
        assertThat(table.describeTable().getIndexMeta().get(0).getPrimaryKeyList())
                .containsExactly("city", "id");
        fixture.emulator.configure(settings -> settings.completesIndexKeys(false));
        assertThat(table.describeTable().getIndexMeta().get(0).getPrimaryKeyList())
                .containsExactly("city");
    }

    @Test
    void enforcesIndexConstraintsOnBaseTable() {
        assertInvalid("max versions 1", () -> createIndexedTable(new TableOptions(-1, 2), "city"));
        assertInvalid("must not allow updates", () -> createIndexedTable(new TableOptions(86_400, 1), "city"));
        assertInvalid("not a defined column", () -> createIndexedTable(new TableOptions(-1, 1), "street"));
        createIndexedTable(new TableOptions(-1, 1), "city");

        assertInvalid(
                "max versions 1",
                () -> table.updateTable(request -> request.setTableOptionsForUpdate(new TableOptions(-1, 2))));
        fixture.emulator.configure(settings -> settings.indexesBlockDelete(true));
        assertInvalid("secondary indexes", () -> fixture.wideClient.deleteTable(new DeleteTableRequest("t")));
        fixture.wideClient.deleteIndex(new DeleteIndexRequest("t", "by_city"));
        fixture.wideClient.deleteTable(new DeleteTableRequest("t"));
    }

    @Test
    void rejectsExplicitVersionsAndDuplicateKeysInIndexedTable() {
        createIndexedTable(new TableOptions(-1, 1, WideTableFixture.MAX_DEVIATION_SECONDS), "city");
        RowChange versionedPut = table.newPut("a").addColumn("v", ColumnValue.fromLong(1), 5);

        assertThat(table.writeBatch(versionedPut, table.newPut("b"))).containsExactly("0 OTSParameterInvalid");
        assertInvalid("Duplicate", () -> table.writeBatch(table.newPut("b"), table.newPut("b")));

        fixture.emulator.configure(settings -> settings.indexesRestrictWrites(false));
        assertThat(table.writeBatch(versionedPut, versionedPut)).isEmpty();
    }

    @Test
    void listsTableKindsEnabledInSettings() {
        createIndexedTable(new TableOptions(-1, 1), "city");
        fixture.createTable();
        fixture.timeseriesClient.createTimeseriesLastpointIndex(
                new CreateTimeseriesLastpointIndexRequest("cpu", "latest", false));
        assertThat(fixture.wideClient.listTable().getTableNames()).containsExactly("t");

        fixture.sendControlRequest(
                "POST", "settings?listsIndexTables=true&listsLastpointIndexes=true&listsTimeseriesTables=true");

        assertThat(fixture.wideClient.listTable().getTableNames()).containsExactly("cpu", "latest", "t", "by_city");
        assertThat(new WideTableFixture(fixture, "latest")
                        .describeTable()
                        .getTableMeta()
                        .getPrimaryKeyList())
                .extracting(PrimaryKeySchema::getName)
                .containsExactly("_#h", "_m_name", "_data_source", "_tags");
    }

    @Test
    void listsSearchIndexAndBlocksTableDeletion() {
        table.createTable(new TableOptions(-1, 1));
        var schema = new IndexSchema();
        schema.addFieldSchema(new FieldSchema("city", FieldType.KEYWORD));
        var request = new CreateSearchIndexRequest("t", "search");
        request.setIndexSchema(schema);
        fixture.wideClient.createSearchIndex(request);

        var list = new ListSearchIndexRequest();
        list.setTableName("t");
        assertThat(fixture.wideClient.listSearchIndex(list).getIndexInfos())
                .extracting(SearchIndexInfo::getIndexName)
                .containsExactly("search");
        assertInvalid("search indexes", () -> fixture.wideClient.deleteTable(new DeleteTableRequest("t")));
    }

    @Test
    void countsIndexesAgainstConfigurableQuota() {
        fixture.emulator.configure(settings -> settings.tableQuota(1));
        assertRejected(403, "OTSQuotaExhausted", "quota:1.", () -> createIndexedTable(new TableOptions(-1, 1), "city"));

        fixture.emulator.configure(settings -> settings.tableQuota(2));
        createIndexedTable(new TableOptions(-1, 1), "city");
    }

    @Test
    void limitsTheRateOfTableOperationsButNotOfRows() {
        fixture.emulator.configure(settings -> settings.tableOperationsPerSecond(2));
        table.createTable(new TableOptions(-1, 1));
        table.describeTable();

        assertRejected(403, "OTSQuotaExhausted", "Too frequent table operations.", fixture::createTable);
        assertThat(table.writeBatch(table.newPut("a"))).isEmpty();
        fixture.emulator.advanceClock(Duration.ofSeconds(1));
        fixture.createTable();
    }

    private void createIndexedTable(TableOptions options, String column) {
        CreateTableRequest definition = table.buildCreateRequest(options);
        definition.getTableMeta().addDefinedColumn("city", DefinedColumnType.STRING);
        var meta = new IndexMeta(index.table());
        meta.addPrimaryKeyColumn(column);
        definition.addIndex(meta);
        fixture.wideClient.createTable(definition);
    }
}
