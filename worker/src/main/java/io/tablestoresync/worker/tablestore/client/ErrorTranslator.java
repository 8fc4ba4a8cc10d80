package io.tablestoresync.worker.tablestore.client;

import com.google.common.base.Ascii;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.ServiceException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Optional;
import javax.net.ssl.SSLException;

/** Creates exceptions whose messages name the DataSource, the error code, the remedy and the request ID. */
record ErrorTranslator(String dataSource, DataSourceSpec spec) {
    private static final int MAX_QUOTE_LENGTH = 200;

    ServiceException translateResponse(ApiRequest request, ErrorResponse error) {
        ErrorKind kind = ErrorClassifier.classify(error.status(), error.code(), error.message());
        String displayCode = error.code().matches("\\w{1,64}") ? error.code() : "HTTP " + error.status();
        String serviceMessage = toSingleLine(error.message());
        Reason reason = switch (kind) {
            case UNAUTHENTICATED -> Reason.AuthenticationFailed;
            case DENIED -> Reason.PermissionDenied;
            case NOT_FOUND -> Reason.TableNotFound;
            default -> kind.isRetryable() ? Reason.NoProgress : Reason.RequestRefused;
        };
        String explanation = switch (kind) {
            // A request is authenticated before its body is read, so only a row's error can quote a row.
            case UNAUTHENTICATED ->
                ": " + formatAuthenticationAdvice(request, error)
                        + (error.status() == ErrorClassifier.ROW_STATUS ? "" : formatServiceMessage(error));
            case DENIED -> ": " + formatDenialAdvice(request, error);
            case NOT_FOUND -> ": it does not exist. Check the name, which is case-sensitive.";
            default ->
                kind.isRetryable() || request.mayContainRowData() || serviceMessage.isEmpty()
                        ? "."
                        : ": " + serviceMessage;
        };
        String text = describeRequest(request) + " failed with " + displayCode + explanation + formatDetail(error);
        return new ServiceException(kind, displayCode, serviceMessage, createFailure(reason, text));
    }

    /** For a network error, or a response that is malformed or not from Tablestore. */
    ServiceException translateTransportError(ApiRequest request, String cause, String requestId, boolean hasResponded) {
        String text = hasResponded
                ? "%s failed: %s.".formatted(describeRequest(request), cause)
                : "cannot reach Tablestore at %s: %s. Check endpoint, region and network, and that the instance allows access from this network."
                        .formatted(spec.resolveEndpoint(), cause);
        RunFailure failure = createFailure(
                hasResponded ? Reason.NoProgress : Reason.Unreachable, text + formatProperty("Request ID", requestId));
        return new ServiceException(ErrorKind.TRANSIENT, "NoResponse", "", failure);
    }

    static String describeCause(IOException error) {
        if (error instanceof UnknownHostException) {
            return "the host name is unknown";
        }
        if (error instanceof ConnectException) {
            return "the connection was refused";
        }
        if (error instanceof SSLException) {
            return "TLS failed (" + error.getMessage() + ")";
        }
        return error instanceof InterruptedIOException ? "the request timed out" : "the connection was lost";
    }

    /** All of these causes share one error code and differ only in the message. */
    private String formatAuthenticationAdvice(ApiRequest request, ErrorResponse error) {
        if (!error.noPermissionType().isEmpty()) {
            return formatDenialAdvice(request, error);
        }
        String text = error.message().toLowerCase(Locale.ROOT);
        if (text.contains("vpc")) {
            return "instance %s accepts requests only from its bound VPCs. Set endpoint to a VPC address, and run in that VPC."
                    .formatted(spec.instance());
        }
        if (text.contains("acl") || text.contains("network")) {
            return "the network rules of instance %s reject this client. Allow its network on the instance, or change network."
                    .formatted(spec.instance());
        }
        if (text.contains("privilege") || text.contains("permission")) {
            return "the access key has no permission on instance %s. Check that both belong to one account, and check the RAM policy."
                    .formatted(spec.instance());
        }
        if (text.contains("instance is not running")) {
            return "instance %s is not running. Check its status in the console.".formatted(spec.instance());
        }
        if (text.contains("instance is not found") || text.contains("instance does not exist")) {
            return "there is no instance %s at %s. Check instance and region."
                    .formatted(spec.instance(), spec.resolveEndpoint());
        }
        if (text.contains("x-ots-date")) {
            return "the local clock differs from the service's by more than 15 minutes. Synchronize the clock.";
        }
        Optional<String> secret = spec.credentials().findSecretName();
        return secret.isPresent()
                ? "the access key was rejected for instance %s. Check the ID, secret and security token in Secret %s."
                        .formatted(spec.instance(), secret.get())
                : "a new access key of role %s was rejected for instance %s. Check that both belong to one account."
                        .formatted(spec.credentials().roleArn(), spec.instance());
    }

    private String formatDenialAdvice(ApiRequest request, ErrorResponse error) {
        String action = error.authAction().isEmpty() ? "ots:" + request.operation() : error.authAction();
        String advice = error.noPermissionType().equals("ExplicitDeny")
                ? "Remove the Deny of %s from the policy; a grant cannot override it."
                : "Grant it %s in RAM.";
        return "the access key is not authorized. " + advice.formatted(action);
    }

    private static String formatServiceMessage(ErrorResponse error) {
        return error.message().isEmpty()
                ? ""
                : " Service message: \"%s\"".formatted(toSingleLine(ErrorResponse.maskTokens(error.message())));
    }

    private static String formatDetail(ErrorResponse error) {
        return formatProperty("Policy type", error.policyType())
                + formatProperty("Denial type", error.noPermissionType())
                + formatProperty("Request ID", error.requestId());
    }

    static String formatProperty(String label, String value) {
        return value.isEmpty() ? "" : " %s: %s.".formatted(label, value);
    }

    private static String toSingleLine(String message) {
        return Ascii.truncate(message.replaceAll("\\p{Cntrl}", " "), MAX_QUOTE_LENGTH, "...");
    }

    private String describeRequest(ApiRequest request) {
        String table = request.table().isEmpty() ? "" : "table " + request.table() + " of ";
        return "%s on %sinstance %s".formatted(request.operation(), table, spec.instance());
    }

    private RunFailure createFailure(Reason reason, String text) {
        return new RunFailure(reason, "DataSource " + dataSource + ": " + text);
    }
}
