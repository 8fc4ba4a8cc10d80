package io.tablestoresync.worker.tablestore.wide;

import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import com.aliyun.ots.thirdparty.com.google.protobuf.CodedOutputStream;
import com.aliyun.ots.thirdparty.com.google.protobuf.UnsafeByteOperations;
import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.engine.connector.DecodedRow;
import io.tablestoresync.worker.engine.connector.Operation;
import io.tablestoresync.worker.engine.connector.Sequence;
import io.tablestoresync.worker.tablestore.codec.Crc8;
import io.tablestoresync.worker.tablestore.codec.DisplayValues;
import io.tablestoresync.worker.tablestore.codec.Hashes;
import io.tablestoresync.worker.tablestore.codec.PlainBuffer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of a wide table, or a change to one. It references the response's bytes, which are also the write encoding, so
 * a row from a page is valid only until that page is closed.
 *
 * @param checksum the row checksum up to and including the last cell
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record WideRow(
        byte[] bytes,
        int start,
        int keyEnd,
        int end,
        byte checksum,
        int cellCount,
        long oldestVersion,
        boolean deletesCells,
        Operation operation,
        Sequence sequence) {

    static WideRow of(List<Cell> key, List<Cell> cells) {
        return RowEncoder.encode(Operation.PUT, key, cells, Sequence.NONE);
    }

    /** The PlainBuffer of {@code key} for a request. */
    static ByteString encodeKey(List<Cell> key) {
        return of(key, List.of()).encode();
    }

    List<Cell> decodeKey() {
        CellIndex key = new CellIndex(
                new WideRow(bytes, start, keyEnd, keyEnd, checksum, 0, Long.MAX_VALUE, false, operation, sequence));
        return key.decodeCells(0, key.getKeyCellCount());
    }

    List<Cell> decodeCells() {
        CellIndex cells = new CellIndex(this);
        return cells.decodeCells(cells.getKeyCellCount(), cells.getCellCount());
    }

    int getByteCount() {
        return end - start;
    }

    WideRow withCells(Operation newOperation, List<Cell> cells) {
        return RowEncoder.encode(newOperation, decodeKey(), cells, sequence);
    }

    WideRow withOperation(Operation newOperation) {
        return withHeader(newOperation, sequence);
    }

    WideRow withHeader(Operation operation, Sequence sequence) {
        return new WideRow(
                bytes, start, keyEnd, end, checksum, cellCount, oldestVersion, deletesCells, operation, sequence);
    }

    boolean hasVersionsBefore(long millis) {
        return oldestVersion < millis;
    }

    /** Removes versions before {@code millis}. Null if that removes all cells. */
    @Nullable
    WideRow withVersionsSince(long millis) {
        if (!hasVersionsBefore(millis)) {
            return this;
        }
        List<Cell> remaining = decodeCells().stream()
                .filter(cell -> cell.version() >= millis || cell.version() == Cell.NO_VERSION)
                .toList();
        return remaining.isEmpty() ? null : withCells(operation, remaining);
    }

    WideRow withoutVersions() {
        return withCells(
                operation, decodeCells().stream().map(Cell::withoutVersion).toList());
    }

    long hashKey() {
        return Hashes.hashBytes(bytes, start, keyEnd - start);
    }

    /** Covers the key, and every cell's name, type, bits and version. */
    long hashRow() {
        return Hashes.hashBytes(bytes, start, end - start);
    }

    /** Equal for rows with the same key. Shares the row's bytes. */
    ByteBuffer getKeyBytes() {
        return ByteBuffer.wrap(bytes, start, keyEnd - start);
    }

    /** The PlainBuffer for a request. */
    ByteString encode() {
        byte[] encoded = new byte[getEncodedSize()];
        try {
            writeTo(CodedOutputStream.newInstance(encoded));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return UnsafeByteOperations.unsafeWrap(encoded);
    }

    int getEncodedSize() {
        return Integer.BYTES + getByteCount() + (operation == Operation.DELETE ? 3 : 2);
    }

    void writeTo(CodedOutputStream out) throws IOException {
        boolean deletes = operation == Operation.DELETE;
        out.writeFixed32NoTag(PlainBuffer.HEADER);
        out.writeRawBytes(bytes, start, getByteCount());
        if (deletes) {
            out.writeRawByte(PlainBuffer.DELETE_MARKER);
        }
        out.writeRawByte(PlainBuffer.ROW_CHECKSUM);
        out.writeRawByte(Crc8.updateByte(checksum, deletes ? 1 : 0));
    }

    DecodedRow decode() {
        return new DecodedRow(operation, DisplayValues.toRowKey(decodeKey()), decodeCells(), sequence);
    }
}
