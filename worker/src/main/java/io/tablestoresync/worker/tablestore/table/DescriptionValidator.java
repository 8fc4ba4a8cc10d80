package io.tablestoresync.worker.tablestore.table;

import com.aliyun.ots.thirdparty.com.google.protobuf.Descriptors.FieldDescriptor;
import com.aliyun.ots.thirdparty.com.google.protobuf.Message;
import com.aliyun.ots.thirdparty.com.google.protobuf.UnknownFieldSet;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.connector.RunFailure;
import java.util.List;
import java.util.function.Function;

/**
 * Reduces a table description to the fields that the SDK defines. Protobuf stores an unknown enum value among the
 * unknown fields and returns the default instead, and it serializes unknown fields into any request that reuses the
 * message.
 *
 * @param subject names the description in errors
 */
record DescriptionValidator(String subject) {
    /** Returns {@code description} without unknown fields, or fails with {@code UnsupportedTable}. */
    @SuppressWarnings("unchecked") // A message's builder builds the same type.
    <T extends Message> T validate(T description) {
        Message known = removeUnknownFields(description, "");
        if (!known.isInitialized()) {
            throw buildFailure("it lacks the required field "
                    + known.findInitializationErrors().get(0));
        }
        return (T) known;
    }

    private Message removeUnknownFields(Message message, String pathPrefix) {
        message.getUnknownFields().asMap().forEach((number, unknown) -> {
            FieldDescriptor field = message.getDescriptorForType().findFieldByNumber(number);
            if (field != null) {
                List<Long> values = unknown.getVarintList();
                String problem =
                        values.isEmpty() ? " has an unknown wire type" : " has the unknown value " + values.get(0);
                throw buildFailure(pathPrefix + field.getName() + problem);
            }
        });
        Message.Builder known = message.toBuilder().setUnknownFields(UnknownFieldSet.getDefaultInstance());
        message.getAllFields().forEach((field, value) -> {
            if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
                Function<Object, Message> removeUnknown =
                        child -> removeUnknownFields((Message) child, pathPrefix + field.getName() + ".");
                known.setField(
                        field,
                        value instanceof List<?> children
                                ? children.stream().map(removeUnknown).toList()
                                : removeUnknown.apply(value));
            }
        });
        return known.buildPartial();
    }

    private RunFailure buildFailure(String problem) {
        return new RunFailure(
                Reason.UnsupportedTable,
                "Cannot decode %s: %s. Upgrade tablestore-sync, or leave the table out of the job."
                        .formatted(subject, problem));
    }
}
