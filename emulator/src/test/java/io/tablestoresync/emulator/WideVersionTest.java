package io.tablestoresync.emulator;

import static com.alicloud.openservices.tablestore.model.ColumnValue.fromLong;
import static io.tablestoresync.emulator.ErrorAssertions.assertInvalid;
import static io.tablestoresync.emulator.WideTableFixture.MAX_DEVIATION_SECONDS;
import static io.tablestoresync.emulator.WideTableFixture.formatCells;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.Column;
import com.alicloud.openservices.tablestore.model.RowPutChange;
import com.alicloud.openservices.tablestore.model.TableOptions;
import com.alicloud.openservices.tablestore.model.TimeRange;
import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WideVersionTest {
    @RegisterExtension
    final EmulatorFixture fixture = new EmulatorFixture();

    private final WideTableFixture table = new WideTableFixture(fixture, "t");

    @Test
    void keepsTheNewestVersionsAndReadsThemByTime() {
        table.createTable(new TableOptions(-1, 3, MAX_DEVIATION_SECONDS));
        RowPutChange row = table.newPut("a").addColumn("z", fromLong(9), 5);
        LongStream.of(20, 40, 10, 30).forEach(version -> row.addColumn("v", fromLong(version), version));
        table.writeBatch(row);

        assertThat(formatCells(table.getRow("a"))).containsExactly("v@40=40", "v@30=30", "v@20=20", "z@5=9");
        assertThat(formatCells(table.getRow("a", read -> read.setMaxVersions(1))))
                .containsExactly("v@40=40", "z@5=9");
        assertThat(formatCells(table.getRow("a", read -> read.setTimeRange(new TimeRange(20, 40)))))
                .containsExactly("v@30=30", "v@20=20");

        table.writeBatch(table.newUpdate("a").deleteColumn("v", 30).deleteColumns("z"));
        assertThat(formatCells(table.getRow("a"))).containsExactly("v@40=40", "v@20=20");
    }

    @Test
    void expiresEachCellByItsVersion() {
        table.createTable(new TableOptions(2 * 86_400, 1, MAX_DEVIATION_SECONDS));
        table.writeBatch(table.newPut("a")
                .addColumn("old", fromLong(1), getMillisHoursAgo(47))
                .addColumn("young", fromLong(1)));

        fixture.emulator.advanceClock(Duration.ofHours(2));

        assertThat(table.getRow("a").getColumns()).extracting(Column::getName).containsExactly("young");
        assertThat(table.writeBatch(table.newPut("b").addColumn("v", fromLong(1), getMillisHoursAgo(49))))
                .containsExactly("0 OTSParameterInvalid");
    }

    @Test
    void failsRowOrRequestForOutOfRangeVersion() {
        table.createTable(new TableOptions(-1, 1));
        RowPutChange old = table.newPut("old").addColumn("v", fromLong(1), getMillisHoursAgo(25));
        RowPutChange future = table.newPut("future").addColumn("v", fromLong(1), getMillisHoursAgo(-25));

        assertThat(table.writeBatch(old, table.newPut("a"), future))
                .containsExactly("0 OTSParameterInvalid", "2 OTSParameterInvalid");
        fixture.emulator.configure(settings -> settings.badVersionsFailRequest(true));
        assertInvalid("timestamp", () -> table.writeBatch(table.newPut("b"), old));
        assertThat(table.readRows()).hasSize(1);

        var relaxedOptions = new TableOptions();
        relaxedOptions.setMaxTimeDeviation(MAX_DEVIATION_SECONDS);
        table.updateTable(request -> request.setTableOptionsForUpdate(relaxedOptions));
        assertThat(table.writeBatch(old, future)).isEmpty();
    }

    @Test
    void updatesVersionOfUnmodifiedColumnsWithUpdateFullRow() {
        var options = new TableOptions(-1, 1, MAX_DEVIATION_SECONDS);
        options.setUpdateFullRow(true);
        table.createTable(options);
        table.writeBatch(table.newPut("a").addColumn("kept", fromLong(1), 5));

        table.writeBatch(table.newUpdate("a").put("other", fromLong(2)));

        assertThat(table.getRow("a").getLatestColumn("kept").getTimestamp()).isGreaterThan(getMillisHoursAgo(1));
    }

    private long getMillisHoursAgo(int hours) {
        return fixture.emulator.now().minus(Duration.ofHours(hours)).toEpochMilli();
    }
}
