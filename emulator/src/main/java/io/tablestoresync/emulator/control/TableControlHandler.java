package io.tablestoresync.emulator.control;

import com.google.common.collect.ImmutableMap;
import io.tablestoresync.emulator.service.Service;
import io.tablestoresync.emulator.service.ServiceException;
import io.tablestoresync.emulator.service.Table;
import io.tablestoresync.emulator.service.TablePath;
import io.tablestoresync.emulator.store.LagHistogram;
import io.tablestoresync.emulator.store.RowDigest;
import io.tablestoresync.emulator.stream.StreamAdmin;
import io.tablestoresync.emulator.synthetic.LiveLoadScheduler;
import io.tablestoresync.emulator.timeseries.TimeseriesTable;
import io.tablestoresync.emulator.wide.WideTable;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Handles the control requests whose path ends in {@code INSTANCE/TABLE}. */
public record TableControlHandler(Service service, StreamAdmin streamAdmin, LiveLoadScheduler loads) {
    private record LagResponse(long count, double p50Millis, double p99Millis, double maxMillis) {}

    Object handleRequest(String route, TablePath path, Map<String, String> parameters) {
        return switch (route) {
            case "GET tables" ->
                getDigest(path, SettingsParser.parseBoolean(parameters.getOrDefault("versions", "true")));
            case "GET shards" -> Map.of("open", streamAdmin.listOpenShards(path));
            case "GET load" -> loads.getStatus(path);
            case "GET lag" -> getLagSummary(path);
            default -> {
                executeCommand(route, path, parameters);
                yield Map.of();
            }
        };
    }

    private void executeCommand(String route, TablePath path, Map<String, String> parameters) {
        UnaryOperator<String> required = name -> requireParameter(name, parameters);
        switch (route) {
            case "DELETE tables" -> deleteTable(path);
            case "POST split-shard" -> streamAdmin.splitShard(path, required.apply("shard"));
            case "POST merge-shards" ->
                streamAdmin.mergeShards(path, required.apply("shard"), required.apply("neighbour"));
            case "POST step-clock-back" ->
                streamAdmin.stepClockBack(path, required.apply("shard"), Durations.parse(required.apply("by")));
            case "POST drop-shard" -> streamAdmin.dropShard(path, required.apply("shard"));
            case "POST recreate-stream" -> streamAdmin.recreateStream(path);
            case "POST load" ->
                loads.startLoad(
                        path,
                        Integer.parseInt(required.apply("rowsPerSecond")),
                        Durations.parse(parameters.getOrDefault("duration", "10m")));
            case "DELETE load" -> loads.stopLoad(path);
            case "DELETE lag" -> getLagHistogram(path).reset();
            default -> throw new ServiceException(404, "NotFound", "no such control request: " + route + "/" + path);
        }
    }

    private Map<String, Object> getDigest(TablePath path, boolean withVersions) {
        RowDigest digest = service.getInstance(path)
                .findTable(path.table(), WideTable.class)
                .map(wide -> wide.computeDigest(service.now()).toRowDigest(withVersions))
                .orElseGet(() -> getTable(path).computeDigest(service.createContext(path)));
        return ImmutableMap.of(
                "rows", digest.rowCount(), "digest", HexFormat.of().toHexDigits(digest.hashSum()));
    }

    private LagResponse getLagSummary(TablePath path) {
        LagHistogram.Summary lag = getLagHistogram(path).getSummary();
        return new LagResponse(lag.count(), lag.p50Micros() / 1e3, lag.p99Micros() / 1e3, lag.maxMicros() / 1e3);
    }

    private void deleteTable(TablePath path) {
        loads.stopLoad(path);
        service.getInstance(path).removeTable(path.table(), Table.class);
    }

    private LagHistogram getLagHistogram(TablePath path) {
        return getTable(path)
                .getDiscardingSink()
                .orElseThrow(() -> new IllegalArgumentException(path + " is not a discarding table"))
                .getLagHistogram();
    }

    private TimeseriesTable getTable(TablePath path) {
        return service.getInstance(path).getTable(path.table(), TimeseriesTable.class);
    }

    private static String requireParameter(String name, Map<String, String> parameters) {
        String value = parameters.get(name);
        if (value == null) {
            throw new IllegalArgumentException("missing parameter '" + name + "'");
        }
        return value;
    }
}
