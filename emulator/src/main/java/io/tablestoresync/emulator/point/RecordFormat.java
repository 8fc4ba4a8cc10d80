package io.tablestoresync.emulator.point;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.ActionType;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import io.tablestoresync.emulator.Settings;
import io.tablestoresync.emulator.stream.SequenceInfo;
import io.tablestoresync.emulator.stream.StreamChange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encodes points as stream records of a time series table, or of one of its lastpoint indexes. */
public final class RecordFormat {
    private static final ThreadLocal<PlainBufferWriter> WRITER = ThreadLocal.withInitial(PlainBufferWriter::new);

    private record Plan(FieldLayout layout, String suffixes, List<RowCell> keys, List<RowCell> fields) {}

    private record PointChange(RecordFormat format, Row row, long sortKey) implements StreamChange {
        @Override
        public String table() {
            return format.table;
        }

        @Override
        public ActionType action() {
            return format.lastpoint ? ActionType.UPDATE_ROW : ActionType.PUT_ROW;
        }

        @Override
        public ByteString encode(SequenceInfo sequence, Settings settings) {
            return format.encode(row, sortKey, sequence, settings.fieldSuffixes());
        }
    }

    private final String table;
    private final KeySchema schema;
    private final boolean lastpoint;
    private final SeriesColumns seriesColumns;
    private volatile @Nullable Plan lastPlan;

    private RecordFormat(String table, KeySchema schema, boolean lastpoint) {
        this.table = table;
        this.schema = schema;
        this.lastpoint = lastpoint;
        this.seriesColumns = new SeriesColumns(schema);
    }

    public static RecordFormat ofTable(String table, KeySchema schema) {
        return new RecordFormat(table, schema, false);
    }

    public static RecordFormat ofLastpointIndex(String index, KeySchema schema) {
        return new RecordFormat(index, schema, true);
    }

    /** The returned change references {@code row} and encodes it on every read. */
    public StreamChange createChange(Row row, long sortKey) {
        return new PointChange(this, row, sortKey);
    }

    private ByteString encode(Row row, long sortKey, SequenceInfo sequence, String suffixes) {
        Plan plan = getPlan(row.layout(), suffixes);
        PlainBufferWriter writer = WRITER.get();
        writer.startBuffer();
        writer.startRow();
        seriesColumns.write(row.series(), sortKey, writer);
        RowCell.writeKeys(plan.keys(), row, writer);
        RowCell.writeFields(plan.fields(), row, writer);
        writer.writeSequence(sequence);
        writer.endRow();
        return writer.toByteString();
    }

    private Plan getPlan(FieldLayout layout, String suffixes) {
        Plan plan = lastPlan;
        if (plan == null || plan.layout() != layout || !plan.suffixes().equals(suffixes)) {
            List<RowCell> fields = lastpoint
                    ? RowCell.buildLastpointCells(layout)
                    : RowCell.buildFieldCells(schema, layout, field -> true, suffixes);
            plan = new Plan(layout, suffixes, lastpoint ? List.of() : RowCell.buildKeyCells(schema, layout), fields);
            lastPlan = plan;
        }
        return plan;
    }
}
