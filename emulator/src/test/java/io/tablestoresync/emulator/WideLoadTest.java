package io.tablestoresync.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.alicloud.openservices.tablestore.model.Column;
import com.alicloud.openservices.tablestore.model.ComputeSplitsBySizeRequest;
import com.alicloud.openservices.tablestore.model.DeleteTableRequest;
import com.alicloud.openservices.tablestore.model.GetRangeRequest;
import com.alicloud.openservices.tablestore.model.PrimaryKey;
import com.alicloud.openservices.tablestore.model.RangeRowQueryCriteria;
import com.alicloud.openservices.tablestore.model.RecordColumn;
import com.alicloud.openservices.tablestore.model.Row;
import com.alicloud.openservices.tablestore.model.RowChange;
import com.alicloud.openservices.tablestore.model.RowDeleteChange;
import com.alicloud.openservices.tablestore.model.RowPutChange;
import com.alicloud.openservices.tablestore.model.RowUpdateChange;
import com.alicloud.openservices.tablestore.model.Split;
import com.alicloud.openservices.tablestore.model.StreamRecord;
import com.alicloud.openservices.tablestore.model.TableOptions;
import com.google.common.collect.Lists;
import com.google.gson.JsonObject;
import io.tablestoresync.emulator.client.WideSampleData;
import io.tablestoresync.emulator.synthetic.DataProfile;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WideLoadTest {
    private static final int ROW_COUNT = 450;

    @RegisterExtension
    final EmulatorFixture fixture = new EmulatorFixture(Emulator.builder()
            .addGeneratedTable("source", "made", ROW_COUNT, DataProfile.WIDE)
            .addBacklog("source", "made", 3)
            .addDiscardingTable("source", "sink", DataProfile.WIDE));

    private final WideTableFixture generated = new WideTableFixture(fixture, "made");
    private final WideTableFixture sink = new WideTableFixture(fixture, "sink");

    @Test
    void verifiesCopyByDigestWithOrWithoutVersions() {
        fixture.emulator.configure(settings -> settings.pageRows(77));
        copyRows(cell -> cell);
        assertThat(getDigest("sink")).isEqualTo(getDigest("made"));
        assertThat(getDigest("made").get("rows").getAsInt()).isEqualTo(ROW_COUNT);
        assertThat(sink.readRows()).isEmpty();

        fixture.sendControlRequest("POST", "reset");
        copyRows(cell -> new Column(cell.getName(), cell.getValue()));

        assertThat(getDigest("sink")).isNotEqualTo(getDigest("made"));
        assertThat(getDigest("sink?versions=false")).isEqualTo(getDigest("made?versions=false"));
    }

    @Test
    void discardsRowsAfterTableIsRecreated() {
        fixture.wideClient.deleteTable(new DeleteTableRequest("sink"));
        sink.createTable(new TableOptions(-1, 1));

        sink.writeBatch(sink.newPut("a"));

        assertThat(sink.readRows()).isEmpty();
        assertThat(getDigest("sink").get("rows").getAsInt()).isOne();
    }

    @Test
    void coversEachGeneratedRowOnceInSplitsAndBacklog() {
        fixture.emulator.configure(settings -> settings.splitBytes(10_000));
        List<PrimaryKey> keys = Lists.transform(generated.readRows(), Row::getPrimaryKey);
        List<Split> splits = fixture.wideClient
                .computeSplitsBySize(new ComputeSplitsBySizeRequest("made", 1))
                .getSplits();

        assertThat(splits).hasSizeGreaterThan(3).flatMap(this::readKeys).isEqualTo(keys);
        assertThat(new StreamReader(fixture, "made").readOpenShards())
                .extracting(StreamRecord::getPrimaryKey)
                .isEqualTo(keys);
    }

    @Test
    void rebuildsTableFromLiveLoadWithEveryChangeType() {
        WideSampleData.fillTable(fixture.wideClient, "live", 30);
        fixture.wideClient.createTable(WideSampleData.buildCreateRequest("replayed"));

        fixture.sendControlRequest("POST", "load/source/live?rowsPerSecond=2000&duration=100ms");
        await().until(() -> !fixture.sendControlRequest("GET", "load/source/live")
                .get("running")
                .getAsBoolean());

        List<StreamRecord> records = new StreamReader(fixture, "live").readOpenShards();
        assertThat(records)
                .hasSize(230)
                .extracting(StreamRecord::getRecordType)
                .contains(StreamRecord.RecordType.values());
        assertThat(records)
                .flatMap(StreamRecord::getColumns)
                .extracting(RecordColumn::getColumnType)
                .contains(RecordColumn.ColumnType.values());
        Lists.partition(records, 200)
                .forEach(batch -> sink.writeBatch(
                        batch.stream().map(WideLoadTest::toRowChange).toArray(RowChange[]::new)));
        assertThat(getDigest("replayed")).isEqualTo(getDigest("live"));
    }

    private JsonObject getDigest(String table) {
        return fixture.sendControlRequest("GET", "tables/source/" + table);
    }

    private void copyRows(UnaryOperator<Column> change) {
        for (List<Row> batch : Lists.partition(generated.readRows(), 200)) {
            sink.writeBatch(batch.stream()
                    .map(row -> new RowPutChange("sink", row.getPrimaryKey())
                            .addColumns(
                                    Arrays.stream(row.getColumns()).map(change).toList()))
                    .toArray(RowChange[]::new));
        }
    }

    private List<PrimaryKey> readKeys(Split split) {
        var range = new RangeRowQueryCriteria("made");
        range.setMaxVersions(1);
        range.setInclusiveStartPrimaryKey(split.getLowerBound());
        range.setExclusiveEndPrimaryKey(split.getUpperBound());
        return Lists.transform(
                fixture.wideClient.getRange(new GetRangeRequest(range)).getRows(), Row::getPrimaryKey);
    }

    private static RowChange toRowChange(StreamRecord record) {
        return switch (record.getRecordType()) {
            case PUT ->
                new RowPutChange("replayed", record.getPrimaryKey())
                        .addColumns(Lists.transform(record.getColumns(), RecordColumn::getColumn));
            case DELETE -> new RowDeleteChange("replayed", record.getPrimaryKey());
            case UPDATE -> {
                var update = new RowUpdateChange("replayed", record.getPrimaryKey());
                for (RecordColumn cell : record.getColumns()) {
                    switch (cell.getColumnType()) {
                        case PUT -> update.put(cell.getColumn());
                        case DELETE_ONE_VERSION ->
                            update.deleteColumn(
                                    cell.getColumn().getName(), cell.getColumn().getTimestamp());
                        case DELETE_ALL_VERSION ->
                            update.deleteColumns(cell.getColumn().getName());
                    }
                }
                yield update;
            }
        };
    }
}
