package io.tablestoresync.emulator;

import static io.tablestoresync.emulator.EmulatorFixture.SERIES;
import static io.tablestoresync.emulator.EmulatorFixture.createPoint;
import static io.tablestoresync.emulator.ErrorAssertions.assertInvalid;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.timeseries.AttributeMetaQueryCondition;
import com.alicloud.openservices.tablestore.model.timeseries.CompositeMetaQueryCondition;
import com.alicloud.openservices.tablestore.model.timeseries.DataSourceMetaQueryCondition;
import com.alicloud.openservices.tablestore.model.timeseries.DeleteTimeseriesMetaRequest;
import com.alicloud.openservices.tablestore.model.timeseries.MeasurementMetaQueryCondition;
import com.alicloud.openservices.tablestore.model.timeseries.MetaQueryCompositeOperator;
import com.alicloud.openservices.tablestore.model.timeseries.MetaQueryCondition;
import com.alicloud.openservices.tablestore.model.timeseries.MetaQuerySingleOperator;
import com.alicloud.openservices.tablestore.model.timeseries.PutTimeseriesDataRequest;
import com.alicloud.openservices.tablestore.model.timeseries.QueryTimeseriesMetaRequest;
import com.alicloud.openservices.tablestore.model.timeseries.QueryTimeseriesMetaResponse;
import com.alicloud.openservices.tablestore.model.timeseries.TagMetaQueryCondition;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesKey;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesMeta;
import com.alicloud.openservices.tablestore.model.timeseries.UpdateTimeMetaQueryCondition;
import com.google.common.collect.Lists;
import io.tablestoresync.emulator.client.TableReader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MetadataTest {
    private static final TimeseriesKey GPU = new TimeseriesKey("gpu", "node", Map.of("zone", "b"));

    @RegisterExtension
    final EmulatorFixture fixture = new EmulatorFixture();

    private final TableReader table = new TableReader(fixture.timeseriesClient, "cpu");

    @BeforeEach
    void createTable() {
        fixture.createTable();
    }

    @Test
    void listsSeriesOnlyAfterNormalModePut() {
        var ignoreModeRequest = EmulatorFixture.buildPutRequest("cpu", List.of(createPoint(1, 1)));
        ignoreModeRequest.setMetaUpdateMode(PutTimeseriesDataRequest.MetaUpdateMode.IGNORE);
        fixture.timeseriesClient.putTimeseriesData(ignoreModeRequest);
        assertThat(table.readAttributes()).isEmpty();
        fixture.putRows(createPoint(2, 2));
        assertThat(table.readAttributes()).containsOnlyKeys(SERIES);
    }

    @Test
    void keepsPointsAndOmitsDeletedMetaWhileClientCachesIt() {
        fixture.putRows(createPoint(1, 1));
        var delete = new DeleteTimeseriesMetaRequest("cpu");
        delete.setTimeseriesKeys(List.of(SERIES));
        fixture.timeseriesClient.deleteTimeseriesMeta(delete);
        fixture.putRows(createPoint(2, 2));
        assertThat(table.readAttributes()).isEmpty();
        assertThat(fixture.readRows()).hasSize(2);
    }

    @Test
    void replacesOrMergesAttributesAndPreservesThemOnPut() {
        fixture.setAttributes("cpu", Map.of("a", "1"), SERIES);
        fixture.setAttributes("cpu", Map.of("b", "2", "c", "old"), SERIES);
        fixture.emulator.configure(settings -> settings.mergeAttributes(true));
        fixture.setAttributes("cpu", Map.of("c", "3"), SERIES);
        fixture.putRows(createPoint(1, 1));
        assertThat(table.readAttributes()).isEqualTo(Map.of(SERIES, Map.of("b", "2", "c", "3")));
    }

    @Test
    void rejectsOversizedMetaBatch() {
        fixture.emulator.configure(settings -> settings.maxMetaBatch(1));
        assertInvalid("upper limit: 1", () -> fixture.setAttributes("cpu", Map.of(), SERIES, GPU));
    }

    @Test
    void pagesThroughEmptyPages() {
        fixture.setAttributes("cpu", Map.of(), SERIES, GPU);
        fixture.emulator.configure(settings -> settings.pageRows(1).emptyPageEvery(2));
        assertThat(table.readAttributes()).containsOnlyKeys(SERIES, GPU);
        assertThat(fixture.emulator.getRequestCounts()).containsEntry("QueryTimeseriesMeta", 3L);
    }

    @Test
    void filtersByEachKindOfCondition() {
        fixture.setAttributes("cpu", Map.of("owner", "ann"), SERIES);
        fixture.emulator.advanceClock(Duration.ofHours(1));
        long cutoffMicros = fixture.emulator.now().toEpochMilli() * 1_000;
        fixture.setAttributes("cpu", Map.of(), GPU);
        var gpu = new MeasurementMetaQueryCondition(MetaQuerySingleOperator.OP_EQUAL, "gpu");
        var notGpu = new CompositeMetaQueryCondition(MetaQueryCompositeOperator.OP_NOT);
        notGpu.addSubCondition(gpu);

        assertThat(querySeries(gpu)).containsExactly(GPU);
        assertThat(querySeries(notGpu)).containsExactly(SERIES);
        assertThat(querySeries(new DataSourceMetaQueryCondition(MetaQuerySingleOperator.OP_PREFIX, "ho")))
                .containsExactly(SERIES);
        assertThat(querySeries(new TagMetaQueryCondition(MetaQuerySingleOperator.OP_GREATER_THAN, "zone", "a")))
                .containsExactly(GPU);
        assertThat(querySeries(new AttributeMetaQueryCondition(MetaQuerySingleOperator.OP_EQUAL, "owner", "ann")))
                .containsExactly(SERIES);
        assertThat(querySeries(
                        new UpdateTimeMetaQueryCondition(MetaQuerySingleOperator.OP_GREATER_EQUAL, cutoffMicros)))
                .containsExactly(GPU);
    }

    private List<TimeseriesKey> querySeries(MetaQueryCondition condition) {
        var request = new QueryTimeseriesMetaRequest("cpu");
        request.setCondition(condition);
        request.setGetTotalHits(true);
        QueryTimeseriesMetaResponse response = fixture.timeseriesClient.queryTimeseriesMeta(request);
        assertThat(response.getTotalHits())
                .isEqualTo(response.getTimeseriesMetas().size());
        return Lists.transform(response.getTimeseriesMetas(), TimeseriesMeta::getTimeseriesKey);
    }
}
