package io.tablestoresync.emulator;

import static io.tablestoresync.emulator.ErrorAssertions.assertInvalid;
import static io.tablestoresync.emulator.ErrorAssertions.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.BatchWriteRowRequest;
import com.alicloud.openservices.tablestore.model.BatchWriteRowResponse;
import com.alicloud.openservices.tablestore.model.Column;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.Condition;
import com.alicloud.openservices.tablestore.model.CreateTableRequest;
import com.alicloud.openservices.tablestore.model.DeleteRowRequest;
import com.alicloud.openservices.tablestore.model.DeleteTableRequest;
import com.alicloud.openservices.tablestore.model.DescribeTableRequest;
import com.alicloud.openservices.tablestore.model.DescribeTableResponse;
import com.alicloud.openservices.tablestore.model.Direction;
import com.alicloud.openservices.tablestore.model.GetRangeRequest;
import com.alicloud.openservices.tablestore.model.GetRangeResponse;
import com.alicloud.openservices.tablestore.model.GetRowRequest;
import com.alicloud.openservices.tablestore.model.PrimaryKey;
import com.alicloud.openservices.tablestore.model.PrimaryKeyBuilder;
import com.alicloud.openservices.tablestore.model.PrimaryKeyType;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.alicloud.openservices.tablestore.model.PutRowRequest;
import com.alicloud.openservices.tablestore.model.RangeRowQueryCriteria;
import com.alicloud.openservices.tablestore.model.ReturnType;
import com.alicloud.openservices.tablestore.model.Row;
import com.alicloud.openservices.tablestore.model.RowDeleteChange;
import com.alicloud.openservices.tablestore.model.RowExistenceExpectation;
import com.alicloud.openservices.tablestore.model.RowPutChange;
import com.alicloud.openservices.tablestore.model.RowUpdateChange;
import com.alicloud.openservices.tablestore.model.SingleRowQueryCriteria;
import com.alicloud.openservices.tablestore.model.TableMeta;
import com.alicloud.openservices.tablestore.model.TableOptions;
import com.alicloud.openservices.tablestore.model.UpdateRowRequest;
import com.alicloud.openservices.tablestore.model.condition.ColumnCondition;
import com.alicloud.openservices.tablestore.model.condition.CompositeColumnValueCondition;
import com.alicloud.openservices.tablestore.model.condition.SingleColumnValueCondition;
import com.alicloud.openservices.tablestore.model.filter.SingleColumnValueFilter;
import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WideTableTest {
    @RegisterExtension
    final EmulatorFixture fixture = new EmulatorFixture();

    @BeforeEach
    void createTable() {
        createTable("state");
    }

    @Test
    void describesListsAndDeletes() {
        fixture.createTable();
        DescribeTableResponse described = fixture.wideClient.describeTable(new DescribeTableRequest("state"));
        assertThat(described.getTableOptions().getMaxTimeDeviation()).isEqualTo(86_400);
        assertThat(described.getCreationTime()).isPositive();
        assertThat(fixture.wideClient.listTable().getTableNames()).containsExactly("state");
        assertRejected(409, "OTSObjectAlreadyExist", "exists", () -> createTable("cpu"));
        assertRejected(
                404,
                "OTSObjectNotExist",
                "exist",
                () -> fixture.wideClient.describeTable(new DescribeTableRequest("cpu")));
        fixture.wideClient.deleteTable(new DeleteTableRequest("state"));
        assertRejected(404, "OTSObjectNotExist", "exist", () -> getRow("a"));
    }

    @Test
    void warmsUpLikeATimeSeriesTable() {
        fixture.emulator.configure(settings -> settings.warmUp(Duration.ofHours(1)));
        createTable("young");
        assertRejected(
                404,
                "OTSTableNotReady",
                "ready",
                () -> fixture.wideClient.putRow(new PutRowRequest(new RowPutChange("young", createKey("a")))));
        assertThat(getRow("a")).isNull();
    }

    @Test
    void putsUpdatesAndDeletes() {
        putRow(createRow("a", 1).addColumn("gone", ColumnValue.fromString("x")));
        var update = new RowUpdateChange("state", createKey("a"))
                .put("owner", ColumnValue.fromString("me"))
                .deleteColumns("gone");
        update.increment(new Column("epoch", ColumnValue.fromLong(4)));
        update.setReturnType(ReturnType.RT_AFTER_MODIFY);
        update.addReturnColumn("epoch");
        assertThat(fixture.wideClient
                        .updateRow(new UpdateRowRequest(update))
                        .getRow()
                        .getLatestColumn("epoch")
                        .getValue()
                        .asLong())
                .isEqualTo(5);
        assertThat(getRow("a").getColumns()).extracting(Column::getName).containsExactly("epoch", "owner");

        update.addReturnColumn("owner");
        assertInvalid("increments", () -> fixture.wideClient.updateRow(new UpdateRowRequest(update)));

        putRow(createRow("a", 2));
        assertThat(getRow("a").getColumns()).extracting(Column::getName).containsExactly("epoch");
        fixture.wideClient.deleteRow(new DeleteRowRequest(new RowDeleteChange("state", createKey("a"))));
        assertThat(getRow("a")).isNull();
    }

    @Test
    void checksRowExistenceAndColumnConditions() {
        assertConditionFails(withCondition(createRow("a", 1), RowExistenceExpectation.EXPECT_EXIST, null));
        assertConditionFails(withCondition(createRow("a", 1), RowExistenceExpectation.IGNORE, createEpochCondition(0)));
        putRow(withCondition(
                createRow("a", 1),
                RowExistenceExpectation.IGNORE,
                createEpochCondition(0).setPassIfMissing(true)));
        assertConditionFails(withCondition(createRow("a", 2), RowExistenceExpectation.EXPECT_NOT_EXIST, null));
        assertConditionFails(withCondition(
                createRow("a", 2),
                RowExistenceExpectation.IGNORE,
                createOrCondition(createEpochCondition(5), createEpochCondition(6))));
        putRow(withCondition(
                createRow("a", 2),
                RowExistenceExpectation.EXPECT_EXIST,
                createOrCondition(createEpochCondition(5), createEpochCondition(1))));
        assertThat(getRow("a").getLatestColumn("epoch").getValue().asLong()).isEqualTo(2);
    }

    @Test
    void limitsConditionTo32FiltersAndRequiresTwoOrOperands() {
        var orCondition = new CompositeColumnValueCondition(CompositeColumnValueCondition.LogicOperator.OR)
                .addCondition(createEpochCondition(0));
        RowPutChange change = withCondition(createRow("a", 1), RowExistenceExpectation.IGNORE, orCondition);
        assertInvalid("more than 1", () -> putRow(change));

        IntStream.range(1, 31).forEach(epoch -> orCondition.addCondition(createEpochCondition(epoch)));
        assertConditionFails(change);

        orCondition.addCondition(createEpochCondition(31));
        assertInvalid("max: 32", () -> putRow(change));
    }

    @Test
    void filtersOnKeyColumns() {
        writeBatch(List.of(createRow("a", 1), createRow("b", 1)));
        RangeRowQueryCriteria range = createFullRange();
        range.setFilter(new SingleColumnValueFilter(
                "id", SingleColumnValueFilter.CompareOperator.EQUAL, ColumnValue.fromString("b")));

        assertThat(readPages(range)).containsExactly(List.of("b"));
    }

    @Test
    void failsBatchRowsIndividually() {
        var wrongKey = PrimaryKeyBuilder.createPrimaryKeyBuilder()
                .addPrimaryKeyColumn("id", PrimaryKeyValue.fromLong(1))
                .build();
        fixture.emulator.injectFault(
                call -> call.getRowCount() == 5 ? Outcome.failRows(Map.of(3, "OTSServerBusy")) : Outcome.pass());
        var response = writeBatch(List.of(
                createRow("a", 1),
                withCondition(createRow("b", 1), RowExistenceExpectation.EXPECT_EXIST, null),
                new RowPutChange("state", wrongKey),
                createRow("d", 1),
                createRow("e", 1)));
        assertThat(response.getFailedRows())
                .extracting(row -> row.getIndex() + " " + row.getError().getCode())
                .containsExactly("1 OTSConditionCheckFail", "2 OTSInvalidPK", "3 OTSServerBusy");
        assertThat(readPages(createFullRange())).containsExactly(List.of("a", "e"));
    }

    @Test
    void enforcesLimits() {
        assertInvalid(
                "200",
                () -> writeBatch(IntStream.range(0, 201)
                        .mapToObj(n -> createRow("k" + n, n))
                        .toList()));
        assertInvalid(
                "Duplicate",
                () -> writeBatch(List.of(
                        createRow("a", 1),
                        withCondition(createRow("a", 2), RowExistenceExpectation.EXPECT_EXIST, null))));
        assertInvalid("MaxLength:1024", () -> putRow(createRow("k".repeat(1025), 1)));
        assertInvalid("NaN", () -> putRow(createRow("a", 1).addColumn("v", ColumnValue.fromDouble(Double.NaN))));
        assertInvalid("timestamp", () -> putRow(createRow("a", 1).addColumn("v", ColumnValue.fromLong(1), 1_000)));
    }

    @Test
    void pagesRangesInUtf8Order() {
        writeBatch(List.of(
                createRow("😀", 1),
                createRow("Ａ", 1),
                createRow("b", 1),
                createRow("a", 1).addColumn("rare", ColumnValue.fromLong(1))));
        RangeRowQueryCriteria sparseColumnRange = createFullRange();
        sparseColumnRange.addColumnsToGet("rare");
        assertThat(readPages(sparseColumnRange)).containsExactly(List.of("a"));

        fixture.emulator.configure(settings -> settings.emptyPageEvery(2));
        RangeRowQueryCriteria limited = createFullRange();
        limited.setLimit(3);
        assertThat(readPages(limited)).containsExactly(List.of("a", "b", "Ａ"), List.of(), List.of("😀"));
    }

    @Test
    void readsRangesBackward() {
        writeBatch(List.of(createRow("a", 1), createRow("b", 1), createRow("c", 1)));
        RangeRowQueryCriteria range = createFullRange();
        range.setInclusiveStartPrimaryKey(createKey("c"));
        range.setExclusiveEndPrimaryKey(createKey("a"));
        assertInvalid("FORWARD", () -> readPages(range));
        range.setDirection(Direction.BACKWARD);
        assertThat(readPages(range)).containsExactly(List.of("c", "b"));
    }

    @Test
    void hidesExpiredRows() {
        putRow(createRow("a", 1));
        fixture.emulator.advanceClock(Duration.ofDays(8));
        assertThat(getRow("a")).isNull();
    }

    private void createTable(String name) {
        var meta = new TableMeta(name);
        meta.addPrimaryKeyColumn("id", PrimaryKeyType.STRING);
        fixture.wideClient.createTable(new CreateTableRequest(meta, new TableOptions(7 * 86_400, 1)));
    }

    private void putRow(RowPutChange change) {
        fixture.wideClient.putRow(new PutRowRequest(change));
    }

    private void assertConditionFails(RowPutChange change) {
        assertRejected(403, "OTSConditionCheckFail", "Condition", () -> putRow(change));
    }

    private BatchWriteRowResponse writeBatch(List<RowPutChange> changes) {
        var request = new BatchWriteRowRequest();
        changes.forEach(request::addRowChange);
        return fixture.wideClient.batchWriteRow(request);
    }

    private Row getRow(String id) {
        var criteria = new SingleRowQueryCriteria("state", createKey(id));
        criteria.setMaxVersions(1);
        return fixture.wideClient.getRow(new GetRowRequest(criteria)).getRow();
    }

    private List<List<String>> readPages(RangeRowQueryCriteria range) {
        List<List<String>> pages = new ArrayList<>();
        for (PrimaryKey next = range.getInclusiveStartPrimaryKey(); next != null; ) {
            range.setInclusiveStartPrimaryKey(next);
            GetRangeResponse page = fixture.wideClient.getRange(new GetRangeRequest(range));
            pages.add(Lists.transform(
                    page.getRows(),
                    row -> row.getPrimaryKey().getPrimaryKeyColumn(0).getValue().asString()));
            next = page.getNextStartPrimaryKey();
        }
        return pages;
    }

    private static RangeRowQueryCriteria createFullRange() {
        var range = new RangeRowQueryCriteria("state");
        range.setInclusiveStartPrimaryKey(createKey(PrimaryKeyValue.INF_MIN));
        range.setExclusiveEndPrimaryKey(createKey(PrimaryKeyValue.INF_MAX));
        range.setMaxVersions(1);
        return range;
    }

    private static RowPutChange createRow(String id, long epoch) {
        return new RowPutChange("state", createKey(id)).addColumn("epoch", ColumnValue.fromLong(epoch));
    }

    private static RowPutChange withCondition(
            RowPutChange change, RowExistenceExpectation existence, ColumnCondition columns) {
        var condition = new Condition(existence);
        if (columns != null) {
            condition.setColumnCondition(columns);
        }
        change.setCondition(condition);
        return change;
    }

    private static SingleColumnValueCondition createEpochCondition(long epoch) {
        return new SingleColumnValueCondition(
                        "epoch", SingleColumnValueCondition.CompareOperator.EQUAL, ColumnValue.fromLong(epoch))
                .setPassIfMissing(false);
    }

    private static ColumnCondition createOrCondition(ColumnCondition a, ColumnCondition b) {
        return new CompositeColumnValueCondition(CompositeColumnValueCondition.LogicOperator.OR)
                .addCondition(a)
                .addCondition(b);
    }

    private static PrimaryKey createKey(String id) {
        return createKey(PrimaryKeyValue.fromString(id));
    }

    private static PrimaryKey createKey(PrimaryKeyValue id) {
        return PrimaryKeyBuilder.createPrimaryKeyBuilder()
                .addPrimaryKeyColumn("id", id)
                .build();
    }
}
