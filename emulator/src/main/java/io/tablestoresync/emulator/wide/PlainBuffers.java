package io.tablestoresync.emulator.wide;

import static io.tablestoresync.emulator.service.ServiceException.invalidParameter;
import static io.tablestoresync.emulator.service.ServiceException.require;

import com.alicloud.openservices.tablestore.core.protocol.PlainBufferBuilder;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferCodedInputStream;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferCodedOutputStream;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferConsts;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferInputStream;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferOutputStream;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferRow;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import com.aliyun.ots.thirdparty.com.google.protobuf.UnsafeByteOperations;
import io.tablestoresync.emulator.stream.SequenceInfo;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Encodes and decodes wide rows with the SDK's codec. */
final class PlainBuffers {
    /** Extends the SDK's reader with the auto-increment placeholder, which only the service reads. */
    private static final class RequestReader extends PlainBufferCodedInputStream {
        private static final int PLACEHOLDER_BYTES = Integer.BYTES + 1;

        private final ByteBuffer bytes;

        RequestReader(ByteBuffer bytes) {
            super(new PlainBufferInputStream(bytes));
            this.bytes = bytes;
        }

        /** The Node.js SDK overestimates the size of some rows and sends its whole zero-filled buffer. */
        PlainBufferRow readSingleRow() throws IOException {
            require(readHeader() == PlainBufferConsts.HEADER, "Invalid PlainBuffer header.");
            readTag();
            PlainBufferRow row = readRow();
            require(checkLastTagWas(0), "Expected exactly one row.");
            while (bytes.hasRemaining()) {
                require(bytes.get() == 0, "Expected only zero padding after the row.");
            }
            return row;
        }

        @Override
        public PrimaryKeyValue readCellPrimaryKeyValue() throws IOException {
            if (bytes.remaining() < PLACEHOLDER_BYTES
                    || bytes.get(bytes.position() + Integer.BYTES) != PlainBufferConsts.VT_AUTO_INCREMENT) {
                return super.readCellPrimaryKeyValue();
            }
            skipRawSize(PLACEHOLDER_BYTES);
            readTag();
            return PrimaryKeyValue.AUTO_INCREMENT;
        }
    }

    private static final int ROW_CHECKSUM_BYTES = 2;

    private PlainBuffers() {}

    static PlainBufferRow decodeRow(ByteString bytes) {
        try {
            return new RequestReader(ByteBuffer.wrap(bytes.toByteArray())).readSingleRow();
        } catch (IOException e) {
            throw invalidParameter("Failed to parse the PlainBuffer: " + e.getMessage());
        }
    }

    /** Decodes the operand of a condition: a cell value without its tag and length. */
    static ColumnValue decodeValue(ByteString bytes) {
        byte[] framed = ByteBuffer.allocate(1 + Integer.BYTES + bytes.size())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(PlainBufferConsts.TAG_CELL_VALUE)
                .putInt(bytes.size())
                .put(bytes.toByteArray())
                .array();
        try {
            var input = new PlainBufferCodedInputStream(new PlainBufferInputStream(framed));
            input.readTag();
            return input.readCellValue();
        } catch (IOException e) {
            throw invalidParameter("Failed to parse a column value: " + e.getMessage());
        }
    }

    static int computeSize(PlainBufferRow row) {
        try {
            return PlainBufferBuilder.computePlainBufferRow(row);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static ByteString encodeRecord(PlainBufferRow row, SequenceInfo sequence) {
        ByteString encodedRow = encodeRows(List.of(row));
        int checksumOffset = encodedRow.size() - ROW_CHECKSUM_BYTES;
        ByteBuffer record = ByteBuffer.allocate(encodedRow.size() + SequenceInfo.EXTENSION_BYTES);
        encodedRow.substring(0, checksumOffset).copyTo(record);
        encodedRow.substring(checksumOffset).copyTo(sequence.writeExtension(record));
        return UnsafeByteOperations.unsafeWrap(record.array());
    }

    static ByteString encodeRows(List<PlainBufferRow> rows) {
        if (rows.isEmpty()) {
            return ByteString.EMPTY;
        }
        var bytes = new PlainBufferOutputStream(Integer.BYTES
                + rows.stream().mapToInt(PlainBuffers::computeSize).sum());
        var output = new PlainBufferCodedOutputStream(bytes);
        try {
            output.writeHeader();
            for (PlainBufferRow row : rows) {
                output.writeRow(row);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return UnsafeByteOperations.unsafeWrap(bytes.getBuffer(), 0, bytes.count());
    }
}
