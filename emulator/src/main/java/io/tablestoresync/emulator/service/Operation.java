package io.tablestoresync.emulator.service;

import com.aliyun.ots.thirdparty.com.google.protobuf.Message;
import java.io.IOException;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** One API operation. The factories take its name from the request type: {@code GetRowRequest} is {@code GetRow}. */
public record Operation(String name, Decoder decoder) {
    @FunctionalInterface
    public interface Decoder {
        Command decode(byte[] body) throws IOException;
    }

    /** Creates an operation whose request has a {@code table_name} or {@code main_table_name} field. */
    public static <Q extends Message> Operation of(Q prototype, BiFunction<Q, RequestContext, Message> handler) {
        var tableField = prototype.getDescriptorForType().getFields().stream()
                .filter(field -> field.getName().matches("(main_)?table_name"))
                .findFirst()
                .orElseThrow();
        return of(prototype, request -> (String) request.getField(tableField), handler);
    }

    /** Creates an operation that writes no rows, so faults need only its table name. */
    public static <Q extends Message> Operation of(
            Q prototype, Function<Q, String> table, BiFunction<Q, RequestContext, Message> handler) {
        return ofWrite(prototype, table, request -> 0, handler);
    }

    public static <Q extends Message> Operation ofWrite(
            Q prototype,
            Function<Q, String> table,
            ToIntFunction<Q> rowCount,
            BiFunction<Q, RequestContext, Message> handler) {
        String name = prototype.getDescriptorForType().getName().replaceFirst("Request$", "");
        return new Operation(name, body -> {
            @SuppressWarnings("unchecked") // A message's parser returns its own type.
            Q request = (Q) prototype.getParserForType().parseFrom(body);
            Function<RequestContext, Message> action = context -> handler.apply(request, context);
            return new Command(table.apply(request), rowCount.applyAsInt(request), List::of, List::of, action);
        });
    }

    public Operation withName(String newName) {
        return new Operation(newName, decoder);
    }
}
