package io.tablestoresync.worker.tablestore.timeseries;

import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import com.aliyun.ots.thirdparty.com.google.protobuf.CodedInputStream;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.tablestore.codec.PointBatch;
import io.tablestoresync.worker.tablestore.codec.SdkCodec;
import io.tablestoresync.worker.tablestore.codec.SeriesCache;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MetaUpdateTimesTest {
    @Test
    void cachesLatestTimeOfEachSeriesInResponse() throws IOException {
        byte[] page = SdkCodec.encodePage(
                List.of(
                        TestEnvironment.buildSampleRow(0),
                        TestEnvironment.buildSampleRow(1),
                        TestEnvironment.buildSampleRow(20),
                        TestEnvironment.buildSampleRow(40)),
                false);
        PointBatch points = new PointBatch();
        points.createReader(page, SeriesCache.NONE).read(0, page.length);
        ByteArrayOutputStream status = new ByteArrayOutputStream();
        Timeseries.MetaUpdateStatus.newBuilder()
                .addAllRowIds(List.of(1, 2, 0))
                .addAllMetaUpdateTimes(List.of(9, 8, 7))
                .build()
                .writeDelimitedTo(status);
        MetaUpdateTimes times = new MetaUpdateTimes();

        times.readUpdateStatus(CodedInputStream.newInstance(status.toByteArray()), points, new int[] {3, 0, 1});

        assertThat(IntStream.range(0, 4).map(row -> times.get(points.getSeries(row))))
                .containsExactly(9, 9, 0, 7);
        // Some of these other tables have the same slot for the series.
        assertThat(Stream.generate(MetaUpdateTimes::new).limit(1 << 18))
                .noneMatch(other -> other.get(points.getSeries(0)) != 0);
    }
}
