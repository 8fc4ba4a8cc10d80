package io.tablestoresync.worker.tablestore.timeseries;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tablestoresync.api.expression.Column;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.worker.engine.transform.Projection;
import io.tablestoresync.worker.engine.transform.SourceRow;
import io.tablestoresync.worker.tablestore.codec.Series;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A series without its points, as input to the filter and mappings. */
final class SeriesRow implements SourceRow {
    private final Projection projection;
    private final Series series;
    private boolean pointRead;

    SeriesRow(Projection projection, Series series) {
        this.projection = projection;
        this.series = series;
    }

    /** The parts of a series, in the index order of {@link Series#getKeyPart}. */
    static List<Column> listColumns(List<String> tagNames) {
        return Stream.concat(
                        Stream.of(Column.MEASUREMENT, Column.DATA_SOURCE),
                        tagNames.stream().map(name -> new Column(Role.TAG, name)))
                .toList();
    }

    /** Whether a column that only points have was accessed since the last call. */
    boolean getAndClearPointRead() {
        boolean read = pointRead;
        pointRead = false;
        return read;
    }

    @Override
    public Projection projection() {
        return projection;
    }

    @Override
    public Object getInputValue(int input) {
        return new String(series.getKeyPart(input), UTF_8);
    }

    @Override
    public boolean hasColumn(Column column) {
        recordAccess(column.role());
        return SourceRow.super.hasColumn(column);
    }

    @Override
    public @Nullable Object getValue(Column column) {
        recordAccess(column.role());
        return SourceRow.super.getValue(column);
    }

    @Override
    public List<Column> getColumns(Role role) {
        recordAccess(role);
        return SourceRow.super.getColumns(role);
    }

    private void recordAccess(Role role) {
        pointRead |= role != Role.TAG;
    }
}
