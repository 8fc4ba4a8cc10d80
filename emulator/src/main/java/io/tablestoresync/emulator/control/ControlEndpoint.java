package io.tablestoresync.emulator.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import com.google.gson.Gson;
import com.sun.management.OperatingSystemMXBean;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.tablestoresync.emulator.server.Authenticator;
import io.tablestoresync.emulator.server.FaultChain;
import io.tablestoresync.emulator.server.RequestCounters;
import io.tablestoresync.emulator.server.RequestCounters.Totals;
import io.tablestoresync.emulator.service.Instance;
import io.tablestoresync.emulator.service.Service;
import io.tablestoresync.emulator.service.ServiceException;
import io.tablestoresync.emulator.service.TablePath;
import io.tablestoresync.emulator.store.DiscardingSink;
import io.tablestoresync.emulator.synthetic.BacklogWindow;
import io.tablestoresync.emulator.timeseries.TimeseriesTable;
import io.tablestoresync.emulator.wide.WideTable;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The HTTP API that controls and inspects the emulator. It accepts query parameters and returns JSON. */
public record ControlEndpoint(
        Service service,
        Authenticator authenticator,
        FaultChain faults,
        RequestCounters counters,
        TableControlHandler tables,
        BacklogWindow backlog) {
    private static final Gson JSON = new Gson();
    private static final Pattern TABLE_ROUTE = Pattern.compile("/control/([^/]+)/(.+)");

    private record StatsResponse(double cpuSeconds, Map<String, Totals> operations, Map<String, Totals> tables) {}

    private record BacklogResponse(String from, String to, long fromMillis, long toMillis) {}

    public FullHttpResponse handleRequest(HttpMethod method, String uri) {
        try {
            var query = new QueryStringDecoder(uri);
            Map<String, String> parameters =
                    Map.copyOf(Maps.transformValues(query.parameters(), values -> values.get(0)));
            return buildJsonResponse(200, routeRequest(method, query.path(), parameters));
        } catch (ServiceException e) {
            return buildJsonResponse(e.getStatus(), Map.of("error", e.getError().getMessage()));
        } catch (IllegalArgumentException | ArithmeticException e) {
            return buildJsonResponse(400, Map.of("error", String.valueOf(e.getMessage())));
        }
    }

    private Object routeRequest(HttpMethod method, String path, Map<String, String> parameters) {
        Matcher tableRoute = TABLE_ROUTE.matcher(path);
        if (tableRoute.matches()) {
            return tables.handleRequest(
                    method + " " + tableRoute.group(1), TablePath.parse(tableRoute.group(2)), parameters);
        }
        String route = method + " " + path;
        return switch (route) {
            case "GET /control/stats" -> getStats();
            case "GET /control/backlog" -> getBacklogWindow();
            default -> {
                executeCommand(route, parameters);
                yield Map.of();
            }
        };
    }

    private void executeCommand(String route, Map<String, String> parameters) {
        switch (route) {
            case "POST /control/reset" -> resetStats();
            case "POST /control/settings" ->
                service.configure(settings -> SettingsParser.applySettings(parameters, settings));
            case "POST /control/clock" -> service.advanceClock(Durations.parse(parameters.getOrDefault("advance", "")));
            case "POST /control/expire-scan-tokens" -> service.getPaging().expireScanTokens();
            case "POST /control/faults" -> faults.add(new ErrorFault(parameters));
            case "DELETE /control/access-keys" -> authenticator.revoke(parameters.getOrDefault("id", ""));
            case "DELETE /control/faults" -> faults.removeAll(ErrorFault.class);
            default -> throw new ServiceException(404, "NotFound", "no such control request: " + route);
        }
    }

    private StatsResponse getStats() {
        var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        return new StatsResponse(
                system.getProcessCpuTime() / 1e9, counters.getTotalsByOperation(), counters.getTotalsByTable());
    }

    private BacklogResponse getBacklogWindow() {
        Instant from = backlog.from();
        Instant to = backlog.to();
        return new BacklogResponse(from.toString(), to.toString(), from.toEpochMilli(), to.toEpochMilli());
    }

    private void resetStats() {
        counters.reset();
        for (Instance instance : service.listInstances()) {
            instance.listTables(TimeseriesTable.class)
                    .forEach(table -> table.getDiscardingSink().ifPresent(DiscardingSink::reset));
            instance.listTables(WideTable.class).forEach(WideTable::resetDigest);
        }
    }

    private static FullHttpResponse buildJsonResponse(int status, Object body) {
        var content = Unpooled.copiedBuffer(JSON.toJson(body) + "\n", UTF_8);
        var response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(status), content);
        response.headers().set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.APPLICATION_JSON);
        return response;
    }
}
