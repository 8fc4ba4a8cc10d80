package io.tablestoresync.emulator;

import static com.alicloud.openservices.tablestore.model.ColumnValue.fromLong;
import static io.tablestoresync.emulator.ErrorAssertions.assertInvalid;
import static io.tablestoresync.emulator.WideTableFixture.createKey;
import static io.tablestoresync.emulator.WideTableFixture.formatCells;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alicloud.openservices.tablestore.model.BatchGetRowResponse;
import com.alicloud.openservices.tablestore.model.Column;
import com.alicloud.openservices.tablestore.model.ComputeSplitsBySizeRequest;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.alicloud.openservices.tablestore.model.RowDeleteChange;
import com.alicloud.openservices.tablestore.model.RowPutChange;
import com.alicloud.openservices.tablestore.model.RowUpdateChange;
import com.alicloud.openservices.tablestore.model.Split;
import com.alicloud.openservices.tablestore.model.TableOptions;
import com.google.common.collect.Lists;
import io.tablestoresync.emulator.client.Comparison;
import io.tablestoresync.emulator.client.WideSampleData;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WideReadTest {
    @RegisterExtension
    final EmulatorFixture fixture = new EmulatorFixture();

    private final WideTableFixture table = new WideTableFixture(fixture, "t");

    @BeforeEach
    void createTable() {
        table.createTable(new TableOptions(-1, 5, WideTableFixture.MAX_DEVIATION_SECONDS));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 100, 333})
    void pagesOversizedRowsForSdkReassembly(int pageBytes) {
        table.writeBatch(
                createRow("a", 1),
                createRow("b", 60),
                createRow("c", 60),
                createRow("d", 0),
                createRow("e", 2),
                createRow("f", 45));
        List<List<String>> expectedCells =
                List.copyOf(Lists.transform(table.readRows(), WideTableFixture::formatCells));

        fixture.emulator.configure(settings -> settings.pageBytes(pageBytes).emptyPageEvery(3));

        assertThat(Lists.transform(table.readRows(), WideTableFixture::formatCells))
                .isEqualTo(expectedCells);
        assertThat(formatCells(table.getRow("b"))).isEqualTo(expectedCells.get(1));
        assertThat(table.getRows(List.of(createKey("a"), createKey("b"))).getSucceedRows())
                .extracting(result -> formatCells(result.getRow()))
                .isEqualTo(expectedCells.subList(0, 2));
        assertThat(fixture.emulator.getRequestCounts().get("GetRow")).isGreaterThan(1);
    }

    @Test
    void readsBatchesWithAnErrorForEachRow() {
        table.writeBatch(createRow("a", 1));
        fixture.emulator.injectFault(call -> Outcome.failRows(Map.of(3, "OTSServerBusy")));

        BatchGetRowResponse response = table.getRows(
                List.of(createKey("a"), createKey("none"), createKey(PrimaryKeyValue.fromLong(1)), createKey("b")));

        assertThat(response.getSucceedRows())
                .extracting(result -> result.getRow() != null)
                .containsExactly(true, false);
        assertThat(response.getFailedRows())
                .extracting(result -> result.getError().getCode())
                .containsExactly("OTSInvalidPK", "OTSServerBusy");
        assertInvalid(
                "100",
                () -> table.getRows(IntStream.range(0, 101)
                        .mapToObj(n -> createKey("k" + n))
                        .toList()));
    }

    @Test
    void corruptsTheRowsOfEveryKindOfRead() {
        table.writeBatch(createRow("a", 1));
        fixture.emulator.injectFault(call -> Outcome.corruptRows());

        assertThatThrownBy(() -> table.getRow("a")).hasRootCauseMessage("Checksum is mismatch.");
        assertThatThrownBy(table::readRows).hasRootCauseMessage("Checksum is mismatch.");
        assertThatThrownBy(() -> table.getRows(List.of(createKey("none"), createKey("a"))))
                .hasRootCauseMessage("Checksum is mismatch.");
    }

    @Test
    void splitsBySizeBetweenExistingKeys() {
        table.writeBatch(
                createRow("a", 10), createRow("b", 10), createRow("c", 10), createRow("d", 10), createRow("e", 10));
        var request = new ComputeSplitsBySizeRequest("t", 1);
        assertThat(fixture.wideClient.computeSplitsBySize(request).getSplits()).hasSize(1);

        fixture.emulator.configure(settings -> settings.splitBytes(150));

        assertThat(fixture.wideClient.computeSplitsBySize(request).getSplits())
                .extracting(Split::getUpperBound)
                .containsExactly(createKey("b\0"), createKey("d\0"), createKey(PrimaryKeyValue.INF_MAX));
        request.setSplitPointLimit(1);
        assertThat(fixture.wideClient.computeSplitsBySize(request).getSplits()).hasSize(2);
    }

    @Test
    void comparesEveryVersion() {
        WideSampleData.fillTable(fixture.wideClient, "source", 250);
        WideSampleData.fillTable(fixture.wideClient, "copy", 250);
        assertThat(Comparison.of(fixture.wideClient, "source", fixture.wideClient, "copy")
                        .isEqual())
                .isTrue();

        Column note =
                WideSampleData.createRow("copy", 1, 0).getColumnsToPut("note").get(0);
        table.writeBatch(
                new RowUpdateChange("copy", WideSampleData.createKey(1))
                        .deleteColumns("note")
                        .put("note", note.getValue(), note.getTimestamp() + 1),
                new RowDeleteChange("copy", WideSampleData.createKey(2)),
                WideSampleData.createRow("copy", 250, 0));

        assertThat(Comparison.of(fixture.wideClient, "source", fixture.wideClient, "copy"))
                .extracting(Comparison::sourceRowCount, Comparison::missing, Comparison::different, Comparison::extra)
                .containsExactly(250L, 1L, 1L, 1L);
    }

    /** Each column has three versions, so a page can end within a column. */
    private RowPutChange createRow(String id, int cellCount) {
        RowPutChange row = table.newPut(id);
        IntStream.range(0, cellCount).forEach(n -> row.addColumn("c" + n / 3, fromLong(n), n));
        return row;
    }
}
