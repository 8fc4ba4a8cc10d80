package io.tablestoresync.emulator.server;

import static com.google.common.base.Verify.verify;
import static io.tablestoresync.emulator.server.ResponseCorrupter.corruptBody;
import static io.tablestoresync.emulator.server.ResponseCorrupter.corruptRows;
import static io.tablestoresync.emulator.service.ServiceException.authFailed;
import static io.tablestoresync.emulator.service.ServiceException.invalidParameter;

import com.aliyun.ots.thirdparty.com.google.protobuf.Message;
import com.google.common.base.Ticker;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.tablestoresync.emulator.ApiCall;
import io.tablestoresync.emulator.Fault;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.Settings;
import io.tablestoresync.emulator.service.Command;
import io.tablestoresync.emulator.service.Instance;
import io.tablestoresync.emulator.service.Operation;
import io.tablestoresync.emulator.service.RequestContext;
import io.tablestoresync.emulator.service.RowFaults;
import io.tablestoresync.emulator.service.Service;
import io.tablestoresync.emulator.service.ServiceException;
import io.tablestoresync.emulator.stream.StreamOperations;
import io.tablestoresync.emulator.timeseries.TimeseriesOperations;
import io.tablestoresync.emulator.wide.TunnelOperations;
import io.tablestoresync.emulator.wide.WideOperations;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Authenticates an API request, applies faults, executes the operation and sends the response. */
public final class Dispatcher {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
    private static final Map<String, Operation> OPERATIONS = Maps.uniqueIndex(
            Iterables.concat(TimeseriesOperations.ALL, WideOperations.ALL, TunnelOperations.ALL, StreamOperations.ALL),
            Operation::name);

    private final Service service;
    private final Authenticator authenticator;
    private final Fault fault;
    private final RequestCounters counters;
    private final ResponseEncoder encoder;
    private final WriteRateLimiter writeRateLimiter = new WriteRateLimiter(Ticker.systemTicker());

    public Dispatcher(Service service, Authenticator authenticator, Fault fault, RequestCounters counters) {
        this.service = service;
        this.authenticator = authenticator;
        this.fault = fault;
        this.counters = counters;
        this.encoder = new ResponseEncoder(service::now);
    }

    void dispatch(FullHttpRequest httpRequest, Connection connection) {
        try {
            AuthenticatedCall call = authenticateAndDecode(Request.from(httpRequest));
            applyOutcome(fault.selectOutcome(call), call, connection);
        } catch (ServiceException e) {
            sendError(e, connection);
        } catch (RuntimeException e) {
            LOG.error("Cannot serve {}", httpRequest.uri(), e);
            sendError(new ServiceException(500, "OTSInternalServerError", e.toString()), connection);
        }
    }

    void sendError(ServiceException error, Connection connection) {
        connection.send(encoder.encodeError(error), service.getSettings().latency());
    }

    private AuthenticatedCall authenticateAndDecode(Request request) {
        Instance instance = service.findInstance(request.requireHeader("x-ots-instancename"))
                .orElseThrow(() -> authFailed("The instance is not found."));
        Signer signer = authenticator.authenticate(request);
        var call = new AuthenticatedCall(instance, request.operation(), signer, decodeCommand(request));
        counters.recordRequest(call, request.body().length);
        return call;
    }

    private static Command decodeCommand(Request request) {
        Operation operation = OPERATIONS.get(request.operation());
        if (operation == null) {
            throw invalidParameter("Unsupported operation: " + request.operation() + ".");
        }
        try {
            return operation.decoder().decode(request.inflateBody());
        } catch (IOException e) {
            throw invalidParameter("Failed to parse the ProtoBuf message.");
        }
    }

    private void applyOutcome(Outcome outcome, AuthenticatedCall call, Connection connection) {
        if (outcome instanceof Outcome.Pass) {
            sendSuccess(execute(call, RowFaults.NONE), call, connection);
        } else if (outcome instanceof Outcome.FailOrDropRows rows) {
            sendSuccess(execute(call, new RowFaults(rows.errorCodeByIndex(), rows.droppedIndexes())), call, connection);
        } else if (outcome instanceof Outcome.Delay delay) {
            connection.send(executeAndEncode(call), computeDelay(call).plus(delay.duration()));
        } else if (outcome instanceof Outcome.CorruptResponse corruption) {
            sendCorrupted(corruption, call, connection);
        } else if (outcome instanceof Outcome.RewriteResponse rewrite) {
            sendSuccess(rewrite.rewriter().apply(execute(call, RowFaults.NONE)), call, connection);
        } else if (outcome instanceof Outcome.Reject rejection) {
            if (rejection.applied()) {
                executeWithoutResponse(call);
            }
            sendError(new ServiceException(rejection.status(), rejection.code(), rejection.message()), connection);
        } else if (outcome instanceof Outcome.Reset reset) {
            if (reset.applied()) {
                executeWithoutResponse(call);
            }
            connection.reset();
        } else if (outcome instanceof Outcome.ApplyLate late) {
            var unused = connection.schedule(late.duration(), () -> executeWithoutResponse(call));
            sendError(new ServiceException(503, "OTSTimeout", "Operation timeout."), connection);
        } else {
            verify(outcome instanceof Outcome.Hang, "Unhandled outcome %s", outcome);
        }
    }

    private void sendCorrupted(Outcome.CorruptResponse corruption, AuthenticatedCall call, Connection connection) {
        switch (corruption) {
            case CORRUPT_BODY -> connection.send(corruptBody(executeAndEncode(call)), computeDelay(call));
            case TRUNCATE_BODY -> connection.sendTruncated(executeAndEncode(call), computeDelay(call));
            case CORRUPT_ROWS -> sendSuccess(corruptRows(execute(call, RowFaults.NONE)), call, connection);
        }
    }

    private void sendSuccess(Message response, AuthenticatedCall call, Connection connection) {
        connection.send(encoder.encodeSuccess(response, call.getOperation(), call.signer()), computeDelay(call));
    }

    private FullHttpResponse executeAndEncode(AuthenticatedCall call) {
        return encoder.encodeSuccess(execute(call, RowFaults.NONE), call.getOperation(), call.signer());
    }

    private Message execute(AuthenticatedCall call, RowFaults rowFaults) {
        RequestContext context = service.createContext(call.target(), rowFaults);
        call.target()
                .getRateLimiter()
                .acquirePermit(call.getOperation(), context.settings().tableOperationsPerSecond(), context.now());
        return call.command().action().apply(context);
    }

    private void executeWithoutResponse(AuthenticatedCall call) {
        try {
            execute(call, RowFaults.NONE);
        } catch (ServiceException e) {
            LOG.debug("{} failed; the injected fault hides the error from the client", call.getOperation(), e);
        }
    }

    private Duration computeDelay(ApiCall call) {
        Settings settings = service.getSettings();
        return settings.latency()
                .plus(writeRateLimiter.reserveRows(call.getAccessKeyId(), call.getRowCount(), settings.ratePerKey()));
    }
}
