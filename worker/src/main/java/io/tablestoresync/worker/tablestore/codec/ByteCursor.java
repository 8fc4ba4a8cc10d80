package io.tablestoresync.worker.tablestore.codec;

import io.tablestoresync.worker.engine.connector.Sequence;
import io.tablestoresync.worker.tablestore.client.MalformedResponseException;

/** A bounds-checked position in a PlainBuffer. Every length is validated before use. */
public class ByteCursor {
    private static final byte SEQUENCE = 0x0C;
    private static final byte SEQUENCE_EPOCH = 0x0D;
    private static final byte SEQUENCE_TIME = 0x0E;
    private static final byte SEQUENCE_ROW_INDEX = 0x0F;

    final byte[] bytes;
    int end;
    public int position;

    public ByteCursor(byte[] bytes) {
        this.bytes = bytes;
    }

    public final void moveTo(int from, int to) {
        position = from;
        end = to;
    }

    public final boolean isAtEnd() {
        return position == end;
    }

    public final boolean isAtTag(byte tag) {
        return position < end && bytes[position] == tag;
    }

    public final boolean skipIf(byte tag) {
        boolean found = isAtTag(tag);
        if (found) {
            position++;
        }
        return found;
    }

    public final void expect(byte value) {
        if (!skipIf(value)) {
            throw createCorruptDataError();
        }
    }

    public final int readInt() {
        return Bytes.getInt(bytes, skip(Integer.BYTES));
    }

    /** Reads a stream record's extension, whose tag has been consumed. */
    public final Sequence readSequence() {
        int length = readInt();
        int start = position;
        expect(SEQUENCE);
        skip(Integer.BYTES);
        expect(SEQUENCE_EPOCH);
        int epoch = readInt();
        expect(SEQUENCE_TIME);
        long timeMicros = Bytes.getLong(bytes, skip(Long.BYTES));
        expect(SEQUENCE_ROW_INDEX);
        int rowIndex = readInt();
        skip(length - (position - start));
        return new Sequence(epoch, timeMicros, rowIndex);
    }

    /** Returns the offset of the first skipped byte. */
    public final int skip(int length) {
        if (length < 0 || length > end - position) {
            throw createCorruptDataError();
        }
        int start = position;
        position += length;
        return start;
    }

    public static MalformedResponseException createCorruptDataError() {
        return new MalformedResponseException("the row data in the response is corrupt");
    }
}
