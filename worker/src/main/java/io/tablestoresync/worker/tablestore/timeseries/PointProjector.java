package io.tablestoresync.worker.tablestore.timeseries;

import static java.util.Objects.requireNonNull;

import io.tablestoresync.api.expression.Column;
import io.tablestoresync.api.expression.TransformException;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.worker.engine.transform.Conversions;
import io.tablestoresync.worker.engine.transform.OutputColumn;
import io.tablestoresync.worker.engine.transform.Projection;
import io.tablestoresync.worker.tablestore.codec.Field;
import io.tablestoresync.worker.tablestore.codec.FieldLayout;
import io.tablestoresync.worker.tablestore.codec.PointBatch;
import io.tablestoresync.worker.tablestore.codec.PointBatchBuilder;
import io.tablestoresync.worker.tablestore.codec.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Projects the time and fields of the rows of a page that have the same tag names and layout. For a field that is only
 * renamed, it records the offset of the value instead of copying it.
 */
final class PointProjector {
    private static final int COMPUTED = -1;
    private static final int CONSTANT = -2;

    private final PointBatch points;
    private final PointBatchBuilder builder;
    private final PointRow point;

    /** Null if the time is unchanged. */
    private final @Nullable OutputColumn time;

    /** Field primary keys, then the other fields. */
    private final OutputColumn[] outputs;

    private final int keyCount;
    private final boolean hadFields;

    /** For each output, the index of the source field with its bytes, or {@link #COMPUTED} or {@link #CONSTANT}. */
    private final int[] sourceFields;

    private final int[] constantOffsets;

    /** The output types of the latest row; null for an output that it lacks. */
    private final @Nullable ValueType[] types;

    private final int[] valueOffsets;
    private int layout = -1;

    PointProjector(PointBatch points, FieldLayout source, PointRow point, PointBatchBuilder builder) {
        this.points = points;
        this.builder = builder;
        this.point = point;
        Projection projection = point.projection();
        List<OutputColumn> fieldKeys = new ArrayList<>(projection.getOutputs(Role.KEY));
        OutputColumn timeOutput = projection.findOutput(Column.TIME).orElseThrow();
        fieldKeys.removeIf(key -> key.getColumn().equals(Column.TIME));
        time = Column.TIME.equals(timeOutput.getOrigin()) ? null : timeOutput;
        outputs = Stream.concat(fieldKeys.stream(), projection.getOutputs(Role.FIELD).stream())
                .toArray(OutputColumn[]::new);
        keyCount = fieldKeys.size();
        List<Field> fields = source.getFields();
        hadFields = fields.size() > source.getKeyCount()
                && fieldKeys.stream()
                        .noneMatch(key -> point.getFieldIndex(key.getInputIndex()) >= source.getKeyCount());
        sourceFields = new int[outputs.length];
        constantOffsets = new int[outputs.length];
        types = new ValueType[outputs.length];
        valueOffsets = new int[outputs.length];
        for (int i = 0; i < outputs.length; i++) {
            int field = point.getFieldIndex(outputs[i].getInputIndex());
            ValueType type = field < 0 ? null : fields.get(field).getType();
            boolean unchanged = type != null && outputs[i].getOutputType(type.toFieldType()) == type.toFieldType();
            sourceFields[i] = unchanged ? field : COMPUTED;
            types[i] = unchanged ? type : null;
        }
    }

    /** Returns false if the row has no remaining field. */
    boolean projectFields(int row) throws TransformException {
        int fieldCount = 0;
        for (int i = 0; i < sourceFields.length; i++) {
            if (sourceFields[i] >= 0) {
                valueOffsets[fieldCount++] = points.getValueRef(row, sourceFields[i]);
            } else if (sourceFields[i] == CONSTANT) {
                valueOffsets[fieldCount++] = constantOffsets[i];
            } else {
                fieldCount += computeField(i, fieldCount) ? 1 : 0;
            }
        }
        return fieldCount > (hadFields ? keyCount : 0);
    }

    /** Adds the row that was last passed to {@link #projectFields}. */
    void addRow(int row, int series) throws TransformException {
        long micros = time == null ? points.getTimeMicros(row) : (Long) requireNonNull(time.evaluate(point));
        if (micros < 0) {
            throw new TransformException("the value for _time is negative");
        }
        if (layout < 0) {
            List<Field> fields = IntStream.range(0, outputs.length)
                    .filter(i -> types[i] != null)
                    .mapToObj(i -> builder.internField(outputs[i].getName(), requireNonNull(types[i])))
                    .toList();
            layout = builder.internLayout(fields, keyCount);
        }
        builder.addRow(row, series, micros, layout, valueOffsets);
    }

    private boolean computeField(int output, int position) throws TransformException {
        Object value = outputs[output].evaluate(point);
        ValueType type = value == null ? null : ValueType.of(Conversions.getType(value));
        if (type != types[output]) {
            types[output] = type;
            layout = -1;
        }
        if (value == null) {
            return false;
        }
        valueOffsets[position] = builder.addValue(value);
        if (outputs[output].isConstant()) {
            sourceFields[output] = CONSTANT;
            constantOffsets[output] = valueOffsets[position];
        }
        return true;
    }
}
