package io.tablestoresync.emulator.timeseries;

import static io.tablestoresync.emulator.service.ServiceException.require;
import static io.tablestoresync.emulator.timeseries.PagePosition.NON_EXPIRING;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.DeleteTimeseriesMetaRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.DeleteTimeseriesMetaResponse;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.QueryTimeseriesMetaRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.QueryTimeseriesMetaResponse;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.UpdateTimeseriesMetaRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.UpdateTimeseriesMetaResponse;
import com.google.common.collect.Streams;
import io.tablestoresync.emulator.point.Series;
import io.tablestoresync.emulator.point.TagsFormat;
import io.tablestoresync.emulator.service.RequestContext;
import io.tablestoresync.emulator.store.SeriesMeta;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Queries, updates and deletes the metadata of series. */
final class MetadataHandler {
    private static final int DEFAULT_PAGE_SIZE = 100;
    private static final int MAX_PAGE_SIZE = 1_000;

    private MetadataHandler() {}

    static QueryTimeseriesMetaResponse queryMeta(QueryTimeseriesMetaRequest request, RequestContext context) {
        var table = TimeseriesTable.openForReading(request.getTableName(), request.getSupportedTableVersion(), context);
        require(!request.hasLimit() || request.getLimit() > 0, "The limit must be greater than 0.");
        MetaCondition condition =
                request.hasCondition() ? MetaCondition.parse(request.getCondition()) : (series, meta) -> true;
        long start = request.hasToken()
                ? PagePosition.fromToken(request.getToken(), table, NON_EXPIRING)
                        .sortKey()
                : 0;
        int maxRows = context.nextPageRowLimit(
                request.hasLimit() ? Math.min(request.getLimit(), MAX_PAGE_SIZE) : DEFAULT_PAGE_SIZE);

        var response = QueryTimeseriesMetaResponse.newBuilder();
        List<Match> matches = findMatches(table, start, condition, context)
                .limit(maxRows + 1L)
                .toList();
        matches.stream()
                .limit(maxRows)
                .forEach(match -> response.addTimeseriesMetas(match.toMessage(request.getSupportedTableVersion())));
        if (matches.size() > maxRows) {
            response.setNextToken(
                    PagePosition.startOf(matches.get(maxRows).sortKey()).toToken(table, NON_EXPIRING));
        }
        if (request.getGetTotalHit()) {
            response.setTotalHit(findMatches(table, 0, condition, context).count());
        }
        return response.build();
    }

    static UpdateTimeseriesMetaResponse updateMeta(UpdateTimeseriesMetaRequest request, RequestContext context) {
        var table = TimeseriesTable.openForWriting(request.getTableName(), request.getSupportedTableVersion(), context);
        List<Series> keys = request.getTimeseriesMetaList().stream()
                .map(meta -> Series.from(meta.getTimeSeriesKey()))
                .toList();
        List<SortedMap<String, String>> attributes = request.getTimeseriesMetaList().stream()
                .map(meta -> TagsFormat.parse(meta.getAttributes()))
                .toList();
        checkBatch(keys, context);
        require(
                table.getRetention().allowsAttributes() || attributes.stream().allMatch(Map::isEmpty),
                "The table does not allow updating attributes.");
        var validator = new RowValidator(table, context);
        IntConsumer check = index -> {
            validator.validate(keys.get(index));
            RowValidator.validatePairs(attributes.get(index));
        };
        var validation = BatchValidation.of(keys.size(), check, context);
        for (int index : validation.acceptedIndexes().toArray()) {
            table.getSink().updateMeta(keys.get(index), old -> buildUpdatedMeta(old, attributes.get(index), context));
        }
        return UpdateTimeseriesMetaResponse.newBuilder()
                .addAllFailedRows(validation.failures())
                .build();
    }

    static DeleteTimeseriesMetaResponse deleteMeta(DeleteTimeseriesMetaRequest request, RequestContext context) {
        var table = TimeseriesTable.openForWriting(request.getTableName(), request.getSupportedTableVersion(), context);
        List<Series> keys =
                request.getTimeseriesKeyList().stream().map(Series::from).toList();
        checkBatch(keys, context);
        var validator = new RowValidator(table, context);
        var validation = BatchValidation.of(keys.size(), index -> validator.validate(keys.get(index)), context);
        validation.acceptedIndexes().forEach(index -> table.getSink().updateMeta(keys.get(index), old -> null));
        return DeleteTimeseriesMetaResponse.newBuilder()
                .addAllFailedRows(validation.failures())
                .build();
    }

    private static void checkBatch(List<Series> keys, RequestContext context) {
        int max = context.settings().maxMetaBatch();
        require(!keys.isEmpty(), "No timeseries specified in the request.");
        require(keys.size() <= max, "Rows count exceeds the upper limit: " + max + ".");
    }

    private static SeriesMeta buildUpdatedMeta(
            @Nullable SeriesMeta old, SortedMap<String, String> requested, RequestContext context) {
        SortedMap<String, String> attributes = new TreeMap<>();
        if (old != null && context.settings().mergeAttributes()) {
            attributes.putAll(old.attributes());
        }
        attributes.putAll(requested);
        return new SeriesMeta(attributes, context.nowMicros());
    }

    private static Stream<Match> findMatches(
            TimeseriesTable table, long start, MetaCondition condition, RequestContext context) {
        long oldestMicros = table.getRetention().getOldestMetaMicros(context.nowMicros());
        return Streams.stream(table.getSource().scanSeries(start)).mapMulti((data, consumer) -> {
            SeriesMeta meta = data.getMeta();
            if (meta != null && meta.updatedMicros() >= oldestMicros && condition.matches(data.getSeries(), meta)) {
                consumer.accept(new Match(data.getSortKey(), data.getSeries(), meta));
            }
        });
    }

    private record Match(long sortKey, Series series, SeriesMeta meta) {
        Timeseries.TimeseriesMeta toMessage(long supportedVersion) {
            var key = Timeseries.TimeseriesKey.newBuilder()
                    .setMeasurement(series.getMeasurement())
                    .setSource(series.getDataSource());
            if (supportedVersion == 0) {
                key.setTags(series.getTagsText());
            } else {
                series.getTags()
                        .forEach((name, value) ->
                                key.addTagListBuilder().setName(name).setValue(value));
            }
            return Timeseries.TimeseriesMeta.newBuilder()
                    .setTimeSeriesKey(key)
                    .setAttributes(TagsFormat.format(meta.attributes()))
                    .setUpdateTime(meta.updatedMicros())
                    .build();
        }
    }
}
