package io.tablestoresync.emulator;

import static com.alicloud.openservices.tablestore.model.ColumnValue.fromLong;
import static io.tablestoresync.emulator.ErrorAssertions.assertInvalid;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.Column;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.Condition;
import com.alicloud.openservices.tablestore.model.CreateTableRequest;
import com.alicloud.openservices.tablestore.model.DefinedColumnType;
import com.alicloud.openservices.tablestore.model.PrimaryKey;
import com.alicloud.openservices.tablestore.model.PrimaryKeyColumn;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.alicloud.openservices.tablestore.model.Row;
import com.alicloud.openservices.tablestore.model.RowExistenceExpectation;
import com.alicloud.openservices.tablestore.model.RowPutChange;
import com.alicloud.openservices.tablestore.model.RowUpdateChange;
import com.alicloud.openservices.tablestore.model.TableOptions;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WideWriteTest {
    @RegisterExtension
    final EmulatorFixture fixture = new EmulatorFixture();

    private final WideTableFixture table = new WideTableFixture(fixture, "t");

    @Test
    void failsBatchForOversizedOrMalformedRow() {
        table.createTable(new TableOptions(-1, 1));
        ColumnValue largest = ColumnValue.fromBinary(new byte[2 << 20]);
        RowPutChange manyColumns = table.newPut("a");
        IntStream.range(0, 1025).forEach(n -> manyColumns.addColumn("c" + n, fromLong(n)));

        assertInvalid("column count: 1025", () -> table.writeBatch(table.newPut("good"), manyColumns));
        assertInvalid(
                "MaxLength:2097152",
                () -> table.writeBatch(
                        table.newPut("a").addColumn("v", ColumnValue.fromBinary(new byte[(2 << 20) + 1]))));
        assertInvalid(
                "4194304",
                () -> table.writeBatch(
                        table.newPut("a").addColumn("v", largest),
                        table.newPut("b").addColumn("v", largest)));
        assertInvalid(
                "UTF8",
                () -> table.writeBatch(table.newPut("a").addColumn("v", ColumnValue.fromString("?", new byte[] {-1}))));
        assertInvalid("column name", () -> table.writeBatch(table.newPut("a").addColumn("#1", fromLong(1))));
        assertThat(table.readRows()).isEmpty();
    }

    @Test
    void countsEightBytesPerExplicitVersion() {
        table.createTable(new TableOptions(-1, 1, WideTableFixture.MAX_DEVIATION_SECONDS));
        ColumnValue half = ColumnValue.fromBinary(new byte[(2 << 20) - "id".length() - "a".length() - "v".length()]);

        assertThat(table.writeBatch(
                        table.newPut("a").addColumn("v", half),
                        table.newPut("b").addColumn("v", half)))
                .isEmpty();
        assertInvalid(
                "data size: 4194312",
                () -> table.writeBatch(
                        table.newPut("a").addColumn("v", half),
                        table.newPut("b").addColumn("v", half, 1)));
    }

    @Test
    void acceptsNonIdentifierColumnNames() {
        table.createTable(new TableOptions(-1, 1));
        List<String> names = List.of("温度", "1st", "a b", "a.b", "x:d", "\"", "\n", "a#", "😀", "Ａ");
        RowPutChange row = table.newPut("a");
        names.forEach(name -> row.addColumn(name, fromLong(1)));

        assertThat(table.writeBatch(row)).isEmpty();

        fixture.emulator.configure(settings -> settings.pageBytes(1));
        assertThat(table.getRow("a").getColumns())
                .extracting(Column::getName)
                .containsExactlyInAnyOrderElementsOf(names);
        assertInvalid("column name", () -> table.writeBatch(table.newPut("a").addColumn("温".repeat(86), fromLong(1))));
    }

    @Test
    void failsOnlyRowsThatViolateTableDefinition() {
        var options = new TableOptions(-1, 1);
        options.setAllowUpdate(false);
        CreateTableRequest definition = table.buildCreateRequest(options);
        definition.getTableMeta().addDefinedColumn("n", DefinedColumnType.INTEGER);
        fixture.wideClient.createTable(definition);

        assertThat(table.writeBatch(
                        table.newPut("a").addColumn("n", ColumnValue.fromDouble(1)),
                        table.newPut("b").addColumn("n", fromLong(1)),
                        table.newUpdate("c").put("n", fromLong(1)),
                        table.newPut("d").addColumn("id", fromLong(1))))
                .containsExactly("0 OTSParameterInvalid", "2 OTSParameterInvalid", "3 OTSParameterInvalid");
        assertThat(table.readRows()).hasSize(1);
    }

    @Test
    void assignsAutoIncrementKeysAndRejectsExplicitValues() {
        CreateTableRequest definition = table.buildCreateRequest(new TableOptions(-1, 1));
        definition.getTableMeta().addAutoIncrementPrimaryKeyColumn("n");
        fixture.wideClient.createTable(definition);
        var autoIncrementPut = new RowPutChange("t", createKey(PrimaryKeyValue.AUTO_INCREMENT));

        assertThat(table.writeBatch(
                        autoIncrementPut,
                        autoIncrementPut,
                        new RowPutChange("t", createKey(PrimaryKeyValue.fromLong(7)))))
                .containsExactly("2 OTSParameterInvalid");
        assertThat(table.readRows()).hasSize(2);

        var update = new RowUpdateChange("t", table.readRows().get(0).getPrimaryKey()).put("v", fromLong(1));
        update.setCondition(new Condition(RowExistenceExpectation.EXPECT_EXIST));
        assertThat(table.writeBatch(update)).isEmpty();
    }

    @Test
    void dropsRowsSelectedByFault() {
        table.createTable(new TableOptions(-1, 1));
        fixture.emulator.injectFault(call -> Outcome.dropRows(
                Set.of(Lists.transform(call.getWrites(), RowWrite::key).indexOf(WideTableFixture.createKey("b")))));

        assertThat(table.writeBatch(table.newPut("a"), table.newPut("b"))).isEmpty();

        assertThat(table.readRows()).extracting(Row::getPrimaryKey).containsExactly(WideTableFixture.createKey("a"));
    }

    private static PrimaryKey createKey(PrimaryKeyValue number) {
        return new PrimaryKey(List.of(
                new PrimaryKeyColumn("id", PrimaryKeyValue.fromString("a")), new PrimaryKeyColumn("n", number)));
    }
}
