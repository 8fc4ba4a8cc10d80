package io.tablestoresync.worker.tablestore.table;

import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import com.aliyun.ots.thirdparty.com.google.protobuf.CodedInputStream;
import com.aliyun.ots.thirdparty.com.google.protobuf.WireFormat;
import io.tablestoresync.worker.tablestore.client.MalformedResponseException;
import java.io.IOException;

/** A response whose rows are at [from, to) in its buffer. The generated parsers would copy them. */
public record PageResponse(int from, int to, ByteString nextToken, ByteString nextKey) {
    public static final int NO_FIELD = -1;

    /** The protobuf field numbers of one response type. */
    public record Fields(int rows, int nextToken, int nextKey) {}

    public static PageResponse parse(byte[] response, int length, Fields fields) throws IOException {
        CodedInputStream in = CodedInputStream.newInstance(response, 0, length);
        int rowsOffset = -1;
        int rowsLength = 0;
        ByteString nextToken = ByteString.EMPTY;
        ByteString nextKey = ByteString.EMPTY;
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            int field = WireFormat.getTagFieldNumber(tag);
            if (field == fields.rows()) {
                rowsLength = in.readRawVarint32();
                rowsOffset = in.getTotalBytesRead();
                in.skipRawBytes(rowsLength);
            } else if (field == fields.nextToken()) {
                nextToken = in.readBytes();
            } else if (field == fields.nextKey()) {
                nextKey = in.readBytes();
            } else {
                in.skipField(tag);
            }
        }
        if (rowsOffset < 0) {
            throw new MalformedResponseException("the response has no rows field");
        }
        return new PageResponse(rowsOffset, rowsOffset + rowsLength, nextToken, nextKey);
    }

    public int getByteCount() {
        return to - from;
    }
}
