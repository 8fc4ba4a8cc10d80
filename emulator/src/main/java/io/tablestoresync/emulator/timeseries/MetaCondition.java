package io.tablestoresync.emulator.timeseries;

import static io.tablestoresync.emulator.service.ServiceException.invalidParameter;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import com.aliyun.ots.thirdparty.com.google.protobuf.InvalidProtocolBufferException;
import io.tablestoresync.emulator.point.Series;
import io.tablestoresync.emulator.store.SeriesMeta;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The condition of a metadata query. */
@FunctionalInterface
interface MetaCondition {
    boolean matches(Series series, SeriesMeta meta);

    static MetaCondition parse(Timeseries.MetaQueryCondition condition) {
        ByteString data = condition.getProtoData();
        try {
            return switch (condition.getType()) {
                case COMPOSITE_CONDITION -> parseComposite(Timeseries.MetaQueryCompositeCondition.parseFrom(data));
                case MEASUREMENT_CONDITION -> {
                    var parsed = Timeseries.MetaQueryMeasurementCondition.parseFrom(data);
                    yield (series, meta) -> evaluate(series.getMeasurement(), parsed.getOp(), parsed.getValue());
                }
                case SOURCE_CONDITION -> {
                    var parsed = Timeseries.MetaQuerySourceCondition.parseFrom(data);
                    yield (series, meta) -> evaluate(series.getDataSource(), parsed.getOp(), parsed.getValue());
                }
                case TAG_CONDITION -> {
                    var parsed = Timeseries.MetaQueryTagCondition.parseFrom(data);
                    yield (series, meta) ->
                            evaluate(series.getTags().get(parsed.getTagName()), parsed.getOp(), parsed.getValue());
                }
                case ATTRIBUTE_CONDITION -> {
                    var parsed = Timeseries.MetaQueryAttributeCondition.parseFrom(data);
                    yield (series, meta) ->
                            evaluate(meta.attributes().get(parsed.getAttrName()), parsed.getOp(), parsed.getValue());
                }
                case UPDATE_TIME_CONDITION -> {
                    var parsed = Timeseries.MetaQueryUpdateTimeCondition.parseFrom(data);
                    yield (series, meta) ->
                            evaluate(Long.compare(meta.updatedMicros(), parsed.getValue()), parsed.getOp());
                }
            };
        } catch (InvalidProtocolBufferException e) {
            throw invalidParameter("Failed to parse the condition.");
        }
    }

    private static MetaCondition parseComposite(Timeseries.MetaQueryCompositeCondition composite) {
        List<MetaCondition> parts = composite.getSubConditionsList().stream()
                .map(MetaCondition::parse)
                .toList();
        return (series, meta) -> switch (composite.getOp()) {
            case OP_AND -> parts.stream().allMatch(part -> part.matches(series, meta));
            case OP_OR -> parts.stream().anyMatch(part -> part.matches(series, meta));
            case OP_NOT -> parts.stream().noneMatch(part -> part.matches(series, meta));
        };
    }

    private static boolean evaluate(
            @Nullable String actual, Timeseries.MetaQuerySingleOperator operator, String operand) {
        if (actual == null) {
            return false;
        }
        return operator == Timeseries.MetaQuerySingleOperator.OP_PREFIX
                ? actual.startsWith(operand)
                : evaluate(actual.compareTo(operand), operator);
    }

    private static boolean evaluate(int comparison, Timeseries.MetaQuerySingleOperator operator) {
        return switch (operator) {
            case OP_EQUAL -> comparison == 0;
            case OP_GREATER_THAN -> comparison > 0;
            case OP_GREATER_EQUAL -> comparison >= 0;
            case OP_LESS_THAN -> comparison < 0;
            case OP_LESS_EQUAL -> comparison <= 0;
            case OP_PREFIX -> throw invalidParameter("A prefix applies to strings only.");
        };
    }
}
