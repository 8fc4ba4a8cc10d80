package io.tablestoresync.emulator.wide;

import static io.tablestoresync.emulator.service.ServiceException.require;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.ComputeSplitPointsBySizeRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.ComputeSplitPointsBySizeResponse;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferCell;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.google.common.math.LongMath;
import io.tablestoresync.emulator.service.CapacityUnits;
import io.tablestoresync.emulator.service.RequestContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Handles ComputeSplitPointsBySize. */
public final class SplitPoints {
    private static final long MIN_UNIT_BYTES = 1 << 20;
    private static final long DEFAULT_UNIT_BYTES = 100 * MIN_UNIT_BYTES;
    private static final String LOCATION = "0123456789ABCDEF0123456789ABCDEF";

    private SplitPoints() {}

    static ComputeSplitPointsBySizeResponse compute(ComputeSplitPointsBySizeRequest request, RequestContext context) {
        long unit = request.hasSplitSizeUnitInByte() ? request.getSplitSizeUnitInByte() : DEFAULT_UNIT_BYTES;
        int limit = request.hasSplitPointLimit() ? request.getSplitPointLimit() : Integer.MAX_VALUE;
        require(request.getSplitSize() > 0, "The split_size should be greater than 0.");
        require(unit >= MIN_UNIT_BYTES, "The split_size_unit_in_byte should be greater equal than: " + MIN_UNIT_BYTES);
        require(limit > 0, "The split_point_limit should be greater than 0.");
        TableView table = TableView.open(request.getTableName(), context);
        long requestedBytes = LongMath.saturatedMultiply(request.getSplitSize(), unit);
        long bytes = Math.min(requestedBytes, context.settings().splitBytes());
        List<RowKey> points = table.rows().computeSplitPoints(bytes, limit);
        var response = ComputeSplitPointsBySizeResponse.newBuilder()
                .setConsumed(CapacityUnits.ofRead(0))
                .addAllSchema(table.keys());
        points.forEach(point -> response.addSplitPoints(point.encode()));
        response.addLocationsBuilder().setLocation(LOCATION).setRepeat(points.size() + 1L);
        return response.build();
    }

    /** Returns the shortest key prefix in {@code (lower, upper]}. As in the service, it is rarely an existing key. */
    public static RowKey findSeparator(RowKey lower, RowKey upper) {
        int column = 0;
        while (lower.getValue(column).equals(upper.getValue(column))) {
            column++;
        }
        PlainBufferCell differing = lower.cells().get(column);
        List<PlainBufferCell> prefix = new ArrayList<>(lower.cells().subList(0, column));
        prefix.add(
                Cells.getValueSize(differing) == RowKey.MAX_VALUE_BYTES
                        ? upper.cells().get(column)
                        : Cells.createKeyCell(differing.getCellName(), getSuccessor(differing.getPkCellValue())));
        return new RowKey(prefix);
    }

    private static PrimaryKeyValue getSuccessor(PrimaryKeyValue value) {
        return switch (value.getType()) {
            case INTEGER -> PrimaryKeyValue.fromLong(value.asLong() + 1);
            // The lower of two different booleans is false.
            case BOOLEAN -> PrimaryKeyValue.fromBoolean(true);
            case STRING -> PrimaryKeyValue.fromString(value.asString() + '\0');
            case BINARY -> PrimaryKeyValue.fromBinary(Arrays.copyOf(value.asBinary(), value.asBinary().length + 1));
        };
    }
}
