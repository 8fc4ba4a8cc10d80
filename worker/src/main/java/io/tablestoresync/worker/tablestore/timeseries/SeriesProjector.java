package io.tablestoresync.worker.tablestore.timeseries;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tablestoresync.api.expression.Column;
import io.tablestoresync.api.expression.TransformException;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.worker.engine.transform.OutputColumn;
import io.tablestoresync.worker.engine.transform.Projection;
import io.tablestoresync.worker.engine.transform.SourceRow;
import io.tablestoresync.worker.tablestore.codec.Series;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Transforms the series of the rows that share a projection. */
final class SeriesProjector {
    private static final byte[] EMPTY = {};

    private final OutputColumn measurement;
    private final @Nullable OutputColumn dataSource;
    private final List<OutputColumn> tags;
    private final List<byte[]> tagNames;
    private final boolean isIdentity;

    SeriesProjector(Projection projection) {
        List<OutputColumn> parts = projection.getOutputs(Role.TAG);
        measurement = projection.findOutput(Column.MEASUREMENT).orElseThrow();
        dataSource = projection.findOutput(Column.DATA_SOURCE).orElse(null);
        tags = parts.stream()
                .filter(part -> !Column.POINT_COLUMNS.contains(part.getColumn()))
                .sorted(Comparator.comparing(tag -> tag.getName().getBytes(UTF_8), Arrays::compareUnsigned))
                .toList();
        tagNames = tags.stream().map(tag -> tag.getName().getBytes(UTF_8)).toList();
        long sourcePartCount = projection.getInputs().stream()
                .filter(input -> input.role() == Role.TAG)
                .count();
        isIdentity = parts.size() == sourcePartCount && parts.stream().allMatch(SeriesProjector::isUnchanged);
    }

    Series project(Series source, SourceRow row) throws TransformException {
        if (isIdentity) {
            return source;
        }
        byte[][] pairs = new byte[2 * tags.size()][];
        int count = 0;
        for (int i = 0; i < tags.size(); i++) {
            byte[] value = computeValue(tags.get(i), source, row);
            if (value != null) {
                pairs[count++] = tagNames.get(i);
                pairs[count++] = value;
            }
        }
        return new Series(
                requireNonNull(computeValue(measurement, source, row)),
                dataSource == null ? EMPTY : requireNonNull(computeValue(dataSource, source, row)),
                Arrays.copyOf(pairs, count));
    }

    private static byte @Nullable [] computeValue(OutputColumn part, Series source, SourceRow row)
            throws TransformException {
        if (isUnchanged(part)) {
            return source.getKeyPart(part.getInputIndex());
        }
        String value = (String) part.evaluate(row);
        if (value == null || Column.POINT_COLUMNS.contains(part.getColumn())) {
            return value == null ? null : value.getBytes(UTF_8);
        }
        // Most rows have an empty data source, and a series with an empty tag cannot be looked up.
        if (value.isEmpty() && Column.DATA_SOURCE.equals(part.getOrigin())) {
            return null;
        }
        if (value.isEmpty() || value.indexOf('"') >= 0 || value.indexOf('=') >= 0) {
            throw new TransformException("the value for tag %s is empty, or has a \" or =".formatted(part.getName()));
        }
        return value.getBytes(UTF_8);
    }

    private static boolean isUnchanged(OutputColumn part) {
        return part.getColumn().equals(part.getOrigin());
    }
}
