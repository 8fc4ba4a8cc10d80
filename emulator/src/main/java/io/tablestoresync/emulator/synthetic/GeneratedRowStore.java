package io.tablestoresync.emulator.synthetic;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.ActionType;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.CreateTableRequest;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import com.google.common.math.LongMath;
import io.tablestoresync.emulator.point.Hashes;
import io.tablestoresync.emulator.service.CapacityUnits;
import io.tablestoresync.emulator.service.ServiceException;
import io.tablestoresync.emulator.stream.KeyRange;
import io.tablestoresync.emulator.wide.Cells;
import io.tablestoresync.emulator.wide.Columns;
import io.tablestoresync.emulator.wide.RowKey;
import io.tablestoresync.emulator.wide.RowRecord;
import io.tablestoresync.emulator.wide.RowStore;
import io.tablestoresync.emulator.wide.SplitPoints;
import io.tablestoresync.emulator.wide.WideRow;
import io.tablestoresync.emulator.wide.WideRowDigest;
import java.math.RoundingMode;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Wide rows computed on read, in constant memory. Each device has 100 rows, and key order equals index order. */
final class GeneratedRowStore implements RowStore {
    private static final int ROWS_PER_DEVICE = 100;
    private static final int MAX_DEVICES = 10_000_000;
    private static final int NOTE_BYTES = 40;
    private static final int NOTE_COUNT = 1 << 12;
    private static final long FIRST_VERSION_MILLIS = TimeUnit.MICROSECONDS.toMillis(RowGenerator.FIRST_TIME_MICROS);
    private static final List<ColumnValue> ROLES =
            createStringValues(4, n -> List.of("edge", "core", "data", "test").get(n));
    private static final List<ColumnValue> RACKS = createStringValues(90, n -> "r-" + (10 + n));
    private static final List<ColumnValue> ZONES = createStringValues(7, n -> "cn-" + (char) ('a' + n));

    private final long rowCount;
    private final List<ColumnValue> notes;
    private final Supplier<WideRowDigest> digest;

    GeneratedRowStore(long rowCount) {
        long maxRowCount = (long) MAX_DEVICES * ROWS_PER_DEVICE;
        checkArgument(rowCount <= maxRowCount, "row count %s exceeds the maximum of a generated table", rowCount);
        this.rowCount = rowCount;
        byte[] letters = RowGenerator.generateLetters(NOTE_COUNT + NOTE_BYTES);
        notes = createStringValues(NOTE_COUNT, n -> new String(letters, n, NOTE_BYTES, UTF_8));
        digest = Suppliers.memoize(() -> WideRowDigest.of(iterateRows(0, rowCount, false)));
    }

    /** Defines a table with one version, and no TTL or version age limit. */
    static CreateTableRequest buildCreateRequest(String table) {
        var request = CreateTableRequest.newBuilder();
        request.getReservedThroughputBuilder().setCapacityUnit(CapacityUnits.NONE);
        request.getTableOptionsBuilder()
                .setTimeToLive(-1)
                .setMaxVersions(1)
                .setDeviationCellVersionInSec(Long.MAX_VALUE / 1_000_000);
        var meta = request.getTableMetaBuilder().setTableName(table);
        meta.addPrimaryKeyBuilder().setName("device").setType(OtsInternalApi.PrimaryKeyType.STRING);
        meta.addPrimaryKeyBuilder().setName("seq").setType(OtsInternalApi.PrimaryKeyType.INTEGER);
        return request.build();
    }

    @Override
    public Optional<WideRow> get(RowKey key) {
        long index = countBelow(key, false);
        return index < rowCount && createKey(index).compareTo(key) == 0
                ? Optional.of(createRow(index))
                : Optional.empty();
    }

    @Override
    public Iterator<WideRow> scanRange(RowKey start, RowKey end, boolean backward) {
        return backward
                ? iterateRows(countBelow(end, true), countBelow(start, true), true)
                : iterateRows(countBelow(start, false), countBelow(end, false), false);
    }

    @Override
    public void put(WideRow row) {
        throw ServiceException.readOnlyTable();
    }

    @Override
    public void remove(RowKey key) {
        throw ServiceException.readOnlyTable();
    }

    @Override
    public List<RowKey> computeSplitPoints(long bytes, int limit) {
        long step = LongMath.divide(bytes, createRow(0).getDataSize(), RoundingMode.CEILING);
        return LongStream.iterate(step, index -> index < rowCount, index -> index + step)
                .limit(limit)
                .mapToObj(index -> SplitPoints.findSeparator(createKey(index - 1), createKey(index)))
                .toList();
    }

    @Override
    public WideRowDigest computeDigest(Function<WideRow, Optional<WideRow>> visible) {
        return digest.get();
    }

    /** Each shard owns a contiguous range of whole devices. */
    Backlog createBacklog(String table, KeyRange keys) {
        long spacing = Long.MAX_VALUE / LongMath.divide(rowCount, ROWS_PER_DEVICE, RoundingMode.CEILING);
        long first = Math.min(rowCount, LongMath.divide(keys.first(), spacing, RoundingMode.CEILING) * ROWS_PER_DEVICE);
        long end = Math.min(rowCount, (keys.last() / spacing + 1) * ROWS_PER_DEVICE);
        return new Backlog(end - first, offset -> {
            WideRow row = createRow(first + offset);
            long sortKey = (first + offset) / ROWS_PER_DEVICE * spacing;
            return new RowRecord(
                    table, ActionType.PUT_ROW, row.key(), row.columns().cells(), sortKey);
        });
    }

    private Iterator<WideRow> iterateRows(long first, long end, boolean backward) {
        return LongStream.range(first, end)
                .mapToObj(index -> createRow(backward ? first + end - 1 - index : index))
                .iterator();
    }

    private long countBelow(RowKey bound, boolean orEqual) {
        long low = 0;
        long high = rowCount;
        while (low < high) {
            long middle = (low + high) >>> 1;
            if (createKey(middle).compareTo(bound) < (orEqual ? 1 : 0)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static RowKey createKey(long index) {
        String device = "device-" + Strings.padStart(Long.toString(index / ROWS_PER_DEVICE), 7, '0');
        return new RowKey(List.of(
                Cells.createKeyCell("device", PrimaryKeyValue.fromString(device)),
                Cells.createKeyCell("seq", PrimaryKeyValue.fromLong(index % ROWS_PER_DEVICE))));
    }

    private WideRow createRow(long index) {
        long random = Hashes.mix(index);
        long version = FIRST_VERSION_MILLIS + index;
        long device = index / ROWS_PER_DEVICE;
        return new WideRow(
                createKey(index),
                new Columns(List.of(
                        Cells.createVersionedCell("busy", ColumnValue.fromBoolean(random < 0), version),
                        Cells.createVersionedCell("jobs", ColumnValue.fromLong(random >>> 44), version),
                        Cells.createVersionedCell(
                                "load", ColumnValue.fromDouble((Hashes.mix(random) >>> 11) * 0x1.0p-53), version),
                        Cells.createVersionedCell("note", selectValue(notes, random), version),
                        Cells.createVersionedCell("rack", selectValue(RACKS, device), version),
                        Cells.createVersionedCell("role", selectValue(ROLES, device), version),
                        Cells.createVersionedCell("zone", selectValue(ZONES, device), version))));
    }

    private static ColumnValue selectValue(List<ColumnValue> values, long number) {
        return values.get(Math.floorMod(number, values.size()));
    }

    private static List<ColumnValue> createStringValues(int count, IntFunction<String> text) {
        return IntStream.range(0, count)
                .mapToObj(text)
                .map(value -> ColumnValue.fromString(value, value.getBytes(UTF_8)))
                .toList();
    }
}
