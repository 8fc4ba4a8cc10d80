package io.tablestoresync.worker.tablestore.codec;

/** The tags and type codes of PlainBuffer, the service's row format. */
public final class PlainBuffer {
    public static final int HEADER = 0x75;
    public static final byte ROW_KEY = 0x01;
    public static final byte ROW_DATA = 0x02;
    public static final byte CELL = 0x03;
    public static final byte CELL_NAME = 0x04;
    public static final byte CELL_VALUE = 0x05;
    public static final byte CELL_OPERATION = 0x06;
    public static final byte CELL_VERSION = 0x07;
    public static final byte DELETE_MARKER = 0x08;
    public static final byte ROW_CHECKSUM = 0x09;
    public static final byte CELL_CHECKSUM = 0x0A;
    public static final byte EXTENSION = 0x0B;

    public static final byte DELETE_ALL_VERSIONS = 1;
    public static final byte DELETE_ONE_VERSION = 3;

    public static final byte INTEGER = 0;
    public static final byte DOUBLE = 1;
    public static final byte BOOLEAN = 2;
    public static final byte STRING = 3;
    public static final byte BINARY = 7;
    public static final byte INF_MIN = 9;
    public static final byte INF_MAX = 10;

    private PlainBuffer() {}
}
