package io.tablestoresync.worker.tablestore.table;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.aliyun.ots.thirdparty.com.google.protobuf.InvalidProtocolBufferException;
import com.aliyun.ots.thirdparty.com.google.protobuf.Message;
import com.aliyun.ots.thirdparty.com.google.protobuf.Parser;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.tablestore.client.ApiRequest;
import io.tablestoresync.worker.tablestore.client.TableClient;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Table-level operations that differ between table kinds only in their request and response types. */
public interface AdminClient {
    TableClient table();

    /** Empty if there is no such table. Fails with {@code UnsupportedTable} if the SDK cannot decode its description. */
    default <T extends Message> Optional<T> describe(
            ApiRequest request, Parser<T> parser, CancellationToken cancellation) {
        return describeUnvalidated(request, parser, cancellation)
                .map(new DescriptionValidator("the description of " + table().ref())::validate);
    }

    /** Only names in the result are reliable. A new table can be described immediately, so no grace period applies. */
    default <T> Optional<T> describeUnvalidated(ApiRequest request, Parser<T> parser, CancellationToken cancellation) {
        return callIgnoring(
                ErrorKind.NOT_FOUND::equals, () -> table().sendWithPartialParsing(request, parser, cancellation));
    }

    default void create(String operation, Message.Builder body, CancellationToken cancellation) {
        table().tableChangeLimiter().acquire();
        ApiRequest request = table().createRequest(operation, body);
        var parser = OtsInternalApi.CreateTableResponse.parser();
        var unused = callIgnoring(
                ErrorKind.ALREADY_EXISTS::equals, () -> table().sendWithPartialParsing(request, parser, cancellation));
    }

    /** A single attempt, because the caller must track each request that may still be committed. */
    default void drop(String operation, Message.Builder body, CancellationToken cancellation) {
        table().tableChangeLimiter().acquire();
        ApiRequest request = table().createRequest(operation, body);
        var parser = OtsInternalApi.DeleteTableResponse.parser();
        var unused =
                callIgnoring(ErrorKind.NOT_FOUND::equals, () -> table().client().send(request, parser, cancellation));
    }

    /** For a table that does not exist after a successful create request. */
    default RunFailure createNameConflictFailure() {
        return new RunFailure(
                Reason.RequestRefused,
                "%s cannot be created: its name, or that of one of its indexes, belongs to an index or to another kind of table. Choose another target.table."
                        .formatted(table().ref()));
    }

    /** {@code names} are the table's instances of {@code feature}. */
    default void rejectReplaceIfAny(String feature, List<String> names) {
        if (!names.isEmpty()) {
            throw createCannotReplaceFailure(feature + " " + names.get(0));
        }
    }

    default RunFailure createCannotReplaceFailure(String feature) {
        return new RunFailure(
                Reason.CannotReplace,
                "Replace drops %s and creates it again, which would lose its %s. Remove that first, or use writeMode: Upsert."
                        .formatted(table().ref(), feature));
    }

    /** Indexes and tables share an instance's namespace, so a renamed table needs renamed indexes. */
    static String deriveIndexName(String index, String sourceTable, String table) {
        if (table.equals(sourceTable)) {
            return index;
        }
        return index.startsWith(sourceTable) ? table + index.substring(sourceTable.length()) : table + "_" + index;
    }

    static String serialize(Message description) {
        return Base64.getEncoder().encodeToString(description.toByteArray());
    }

    static <T extends Message> T deserialize(String serialized, Parser<T> parser) {
        try {
            // Release 0.1.0 saved unknown fields too.
            return new DescriptionValidator("the saved definition of the target")
                    .validate(parser.parseFrom(Base64.getDecoder().decode(serialized)));
        } catch (InvalidProtocolBufferException e) {
            throw new RunFailure(
                    Reason.StateUnusable,
                    "Cannot deserialize the saved definition of the target: its entry in the state table was"
                            + " modified externally.");
        }
    }

    /** Empty if {@code call} fails with an error kind that {@code isIgnored} matches. */
    static <T> Optional<T> callIgnoring(Predicate<ErrorKind> isIgnored, Supplier<T> call) {
        try {
            return Optional.of(call.get());
        } catch (ServiceException e) {
            if (isIgnored.test(e.getKind())) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
