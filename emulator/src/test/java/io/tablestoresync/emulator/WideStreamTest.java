package io.tablestoresync.emulator;

import static com.alicloud.openservices.tablestore.model.ColumnValue.fromLong;
import static io.tablestoresync.emulator.ErrorAssertions.assertInvalid;
import static io.tablestoresync.emulator.ErrorAssertions.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alicloud.openservices.tablestore.model.Condition;
import com.alicloud.openservices.tablestore.model.CreateTableRequest;
import com.alicloud.openservices.tablestore.model.ListStreamRequest;
import com.alicloud.openservices.tablestore.model.RowChange;
import com.alicloud.openservices.tablestore.model.RowDeleteChange;
import com.alicloud.openservices.tablestore.model.RowExistenceExpectation;
import com.alicloud.openservices.tablestore.model.RowPutChange;
import com.alicloud.openservices.tablestore.model.StreamRecord;
import com.alicloud.openservices.tablestore.model.StreamSpecification;
import com.alicloud.openservices.tablestore.model.TableOptions;
import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WideStreamTest {
    @RegisterExtension
    final EmulatorFixture fixture = new EmulatorFixture();

    private final WideTableFixture table = new WideTableFixture(fixture, "t");
    private final StreamReader stream = new StreamReader(fixture, "t");

    @BeforeEach
    void createTable() {
        CreateTableRequest definition =
                table.buildCreateRequest(new TableOptions(-1, 3, WideTableFixture.MAX_DEVIATION_SECONDS));
        definition.setStreamSpecification(new StreamSpecification(true, 2));
        fixture.wideClient.createTable(definition);
    }

    @Test
    void logsEachChangeTypeAndOmitsFailedRows() {
        RowPutChange rejectedPut = table.newPut("b");
        rejectedPut.setCondition(new Condition(RowExistenceExpectation.EXPECT_EXIST));
        table.writeBatch(
                table.newPut("a").addColumn("v", fromLong(1), 10).addColumn("w", fromLong(2)),
                rejectedPut,
                table.newUpdate("a")
                        .put("x", fromLong(3), 20)
                        .deleteColumn("v", 10)
                        .deleteColumns("w"),
                new RowDeleteChange("t", WideTableFixture.createKey("a")));

        List<StreamRecord> records = stream.readOpenShards();

        assertThat(records)
                .extracting(WideStreamTest::formatRecord)
                .containsExactly(
                        "0 PUT [PUT v, PUT w]",
                        "1 UPDATE [PUT x, DELETE_ONE_VERSION v, DELETE_ALL_VERSION w]",
                        "2 DELETE []");
        assertThat(records.get(1).getColumns().get(1).getColumn().getTimestamp())
                .isEqualTo(10);
        fixture.emulator.injectFault(call -> Outcome.corruptRows());
        assertThatThrownBy(stream::readOpenShards).hasRootCauseMessage("Checksum is mismatch.");
    }

    @Test
    void distributesRowsOverShardsAndTrimsByTableRetention() {
        fixture.emulator.splitShard("source", "t", stream.listOpenShards().get(0));
        table.writeBatch(
                IntStream.range(0, 50).mapToObj(n -> table.newPut("k" + n)).toArray(RowChange[]::new));
        assertThat(stream.listOpenShards())
                .hasSize(2)
                .allSatisfy(shard -> assertThat(stream.readShard(shard)).isNotEmpty());
        assertThat(stream.readOpenShards()).hasSize(50);
        String iterator = stream.getOldestIterator();

        fixture.emulator.advanceClock(Duration.ofHours(3));

        assertRejected(404, "OTSTrimmedDataAccess", "trimmed", () -> stream.readPage(iterator));
    }

    @Test
    void startsEmptyStreamWithNewIdWhenReenabled() {
        table.writeBatch(table.newPut("a"));
        String first = table.describeTable().getStreamDetails().getStreamId();
        String iterator = stream.getOldestIterator();
        assertInvalid("cannot be changed", () -> updateStream(new StreamSpecification(true, 3)));

        updateStream(new StreamSpecification(false));
        assertThat(fixture.wideClient.listStream(new ListStreamRequest("t")).getStreams())
                .isEmpty();
        updateStream(new StreamSpecification(true, 168));

        assertThat(table.describeTable().getStreamDetails().getStreamId())
                .isEqualTo(stream.getStreamId())
                .isNotEqualTo(first);
        assertThat(fixture.wideClient
                        .describeStream(stream.buildDescribeRequest())
                        .getExpirationTime())
                .isEqualTo(168);
        assertThat(stream.readOpenShards()).isEmpty();
        assertRejected(404, "OTSObjectNotExist", "stream", () -> stream.readPage(iterator));
    }

    private void updateStream(StreamSpecification specification) {
        table.updateTable(request -> request.setStreamSpecification(specification));
    }

    private static String formatRecord(StreamRecord record) {
        return record.getSequenceInfo().getRowIndex() + " " + record.getRecordType() + " "
                + Lists.transform(
                        record.getColumns(),
                        cell -> cell.getColumnType() + " " + cell.getColumn().getName());
    }
}
