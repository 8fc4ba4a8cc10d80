package io.tablestoresync.worker.tablestore.wide;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alicloud.openservices.tablestore.core.protocol.PlainBufferBuilder;
import com.alicloud.openservices.tablestore.model.Column;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.PrimaryKey;
import com.alicloud.openservices.tablestore.model.PrimaryKeyBuilder;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.alicloud.openservices.tablestore.model.RowDeleteChange;
import com.alicloud.openservices.tablestore.model.RowPutChange;
import com.alicloud.openservices.tablestore.model.RowUpdateChange;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.engine.connector.Operation;
import io.tablestoresync.worker.tablestore.client.MalformedResponseException;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RowCodecTest {
    @Property(tries = 300, seed = "1")
    void encodesRowsLikeSdk(@ForAll long seed, @ForAll Operation operation) throws IOException {
        byte[] sent = encodeWithSdk(new Random(seed), operation);

        WideRow row = RowParser.parseSingle(ByteString.copyFrom(sent)).withOperation(operation);

        assertThat(row.encode().toByteArray()).isEqualTo(sent);
        assertThat(row.withCells(operation, row.decodeCells()).encode().toByteArray())
                .isEqualTo(sent);
    }

    @Property(tries = 30, seed = "2")
    void rejectsTruncatedOrCorruptRow(@ForAll long seed, @ForAll Operation operation) throws IOException {
        Random random = new Random(seed);
        byte[] sent = encodeWithSdk(random, operation);
        for (int offset = 0; offset < sent.length; offset++) {
            byte[] corrupt = sent.clone();
            corrupt[offset] ^= (byte) (1 << random.nextInt(8));
            ByteString truncated = ByteString.copyFrom(sent, 0, offset);

            assertThatThrownBy(() -> RowParser.parseSingle(ByteString.copyFrom(corrupt)))
                    .isInstanceOf(MalformedResponseException.class);
            assertThatThrownBy(() -> RowParser.parseSingle(truncated)).isInstanceOf(MalformedResponseException.class);
        }
    }

    /** Hashes are stored in the state table. */
    @Test
    void keepsHashValuesStable() {
        WideRow row = WideRow.of(List.of(Cell.of("id", "a")), List.of(new Cell("load", 0.5, 1)));

        assertThat(List.of(row.hashRow(), row.hashKey())).containsExactly(-4092017446028235234L, 4923489594407856647L);
    }

    private static byte[] encodeWithSdk(Random random, Operation operation) throws IOException {
        PrimaryKey key = PrimaryKeyBuilder.createPrimaryKeyBuilder()
                .addPrimaryKeyColumn("a", PrimaryKeyValue.fromString(createRandomText(random)))
                .addPrimaryKeyColumn("b", PrimaryKeyValue.fromLong(random.nextLong()))
                .addPrimaryKeyColumn(
                        "c", PrimaryKeyValue.fromBinary(createRandomText(random).getBytes(UTF_16)))
                .build();
        RowPutChange put = new RowPutChange("t", key);
        RowUpdateChange update =
                new RowUpdateChange("t", key).deleteColumns("all").deleteColumn("one", random.nextInt(1000));
        for (int cell = random.nextInt(8); cell > 0; cell--) {
            String name = "c" + createRandomText(random);
            ColumnValue value = switch (random.nextInt(5)) {
                case 0 -> ColumnValue.fromLong(random.nextLong());
                case 1 -> ColumnValue.fromDouble(random.nextBoolean() ? -0.0 : random.nextGaussian());
                case 2 -> ColumnValue.fromBoolean(random.nextBoolean());
                case 3 -> ColumnValue.fromString(createRandomText(random));
                default -> ColumnValue.fromBinary(createRandomText(random).getBytes(UTF_16));
            };
            Column column = random.nextBoolean()
                    ? new Column(name, value)
                    : new Column(name, value, random.nextLong(Long.MAX_VALUE));
            put.addColumn(column);
            update.put(column);
        }
        return switch (operation) {
            case PUT -> PlainBufferBuilder.buildRowPutChangeWithHeader(put);
            case UPDATE -> PlainBufferBuilder.buildRowUpdateChangeWithHeader(update);
            case DELETE -> PlainBufferBuilder.buildRowDeleteChangeWithHeader(new RowDeleteChange("t", key));
        };
    }

    private static String createRandomText(Random random) {
        return List.of("", "x", "温度", "😀:\0\n", "long ".repeat(60)).get(random.nextInt(5));
    }
}
