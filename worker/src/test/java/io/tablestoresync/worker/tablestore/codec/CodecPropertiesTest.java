package io.tablestoresync.worker.tablestore.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import io.tablestoresync.worker.engine.concurrent.BufferPool;
import io.tablestoresync.worker.fixture.EdgeCaseRows;
import io.tablestoresync.worker.tablestore.client.MalformedResponseException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class CodecPropertiesTest {
    private final BufferPool buffers = new BufferPool(1 << 20);

    @Property(tries = 300, seed = "1")
    void encodesSameRequestAsSdk(
            @ForAll long seed, @ForAll @IntRange(min = 1, max = 60) int rowCount, @ForAll boolean customKeys)
            throws IOException {
        List<TimeseriesRow> rows = EdgeCaseRows.generateRows(new Random(seed), rowCount);

        assertThat(transcode(readPage(SdkCodec.encodePage(rows, customKeys))))
                .isEqualTo(SdkCodec.buildDecodedRequest(rows));
    }

    @Property(tries = 100, seed = "2")
    void alignsEightByteValues(@ForAll long seed) throws IOException {
        List<TimeseriesRow> rows = EdgeCaseRows.generateRows(new Random(seed), 20);
        long marker = 0x1122334455667788L;
        rows.forEach(row -> row.addField("marker", ColumnValue.fromLong(marker)));
        rows.forEach(row -> row.setTimeInUs(marker));

        try (PutEncoder encoder = new PutEncoder(readPage(SdkCodec.encodePage(rows, false)), series -> 0, buffers, 0)) {
            ByteBuffer request =
                    encoder.encode(IntStream.range(0, 20).toArray()).slice().order(ByteOrder.LITTLE_ENDIAN);
            assertThat(IntStream.rangeClosed(0, request.remaining() - 8)
                            .filter(offset -> request.getLong(offset) == marker)
                            .boxed())
                    .hasSize(40)
                    .allMatch(offset -> offset % 8 == 0);
        }
    }

    @Property(tries = 40, seed = "3")
    void rejectsPageTruncatedInsideRow(@ForAll long seed, @ForAll boolean customKeys) throws IOException {
        List<TimeseriesRow> rows = EdgeCaseRows.generateRows(new Random(seed), 4);
        byte[] page = SdkCodec.encodePage(rows, customKeys);
        int acceptedCount = 0;
        for (int length = 5; length < page.length; length++) {
            PointBatch points = new PointBatch();
            try {
                // Pass the whole buffer, so that a read past the length would find valid data.
                points.createReader(page, SeriesCache.NONE).read(0, length);
            } catch (MalformedResponseException expected) {
                continue;
            }
            acceptedCount++;
            assertThat(transcode(points)).isEqualTo(SdkCodec.buildDecodedRequest(rows.subList(0, points.size())));
        }
        assertThat(acceptedCount).isEqualTo(rows.size() - 1);
    }

    @Property(tries = 40, seed = "4")
    void rejectsAnyAlteredByte(@ForAll long seed, @ForAll boolean customKeys) throws IOException {
        Random random = new Random(seed);
        byte[] page = SdkCodec.encodePage(EdgeCaseRows.generateRows(random, 4), customKeys);
        for (int offset = 0; offset < page.length; offset++) {
            byte[] altered = page.clone();
            altered[offset] ^= (byte) (1 + random.nextInt(255));
            assertThatThrownBy(() -> readPage(altered))
                    .as("byte %d", offset)
                    .isInstanceOf(MalformedResponseException.class);
        }
    }

    @Property(tries = 20, seed = "5")
    void rejectsInvalidLengthBeforeAllocating(@ForAll long seed) throws IOException {
        byte[] page = SdkCodec.encodePage(EdgeCaseRows.generateRows(new Random(seed), 3), true);

        for (int length : List.of(Integer.MAX_VALUE, Integer.MAX_VALUE - 8, Integer.MIN_VALUE, -1)) {
            for (int offset = 0; offset + 4 <= page.length; offset++) {
                byte[] altered = page.clone();
                Bytes.putInt(altered, offset, length);
                try {
                    // An 8-bit checksum can miss a multi-byte change. The response's MD5 detects those.
                    assertThat(readPage(altered).size()).isEqualTo(3);
                } catch (MalformedResponseException expected) {
                    assertThat(expected).hasMessageNotContaining("杭州");
                }
            }
        }
    }

    @Property(tries = 100, seed = "6")
    void hashesRowContentIndependentlyOfKeySchema(@ForAll long seed) throws IOException {
        List<TimeseriesRow> rows = EdgeCaseRows.generateRows(new Random(seed), 30);
        PointBatch plain = readPage(SdkCodec.encodePage(rows, false));
        PointBatch custom = readPage(SdkCodec.encodePage(rows, true));
        rows.forEach(row -> row.addField("a", ColumnValue.fromString("changed")));
        PointBatch changed = readPage(SdkCodec.encodePage(rows, false));

        for (int row = 0; row < rows.size(); row++) {
            assertThat(plain.hashRow(row)).isEqualTo(custom.hashRow(row)).isNotEqualTo(changed.hashRow(row));
            assertThat(plain.hashKey(row, Set.of("load")))
                    .isEqualTo(custom.hashKey(row, Set.of("load")))
                    .isEqualTo(changed.hashKey(row, Set.of("load")));
        }
    }

    private static PointBatch readPage(byte[] page) {
        PointBatch points = new PointBatch();
        points.createReader(page, new SeriesCache(4)).read(0, page.length);
        return points;
    }

    private List<List<Object>> transcode(PointBatch points) {
        try (PutEncoder encoder = new PutEncoder(points, series -> 0, buffers, 0)) {
            return SdkCodec.decode(
                    encoder.encode(IntStream.range(0, points.size()).toArray()));
        }
    }
}
