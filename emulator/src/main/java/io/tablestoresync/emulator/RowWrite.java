package io.tablestoresync.emulator;

import com.alicloud.openservices.tablestore.model.PrimaryKey;
import com.alicloud.openservices.tablestore.model.StreamRecord;

/** One decoded row of a wide-table write. */
public record RowWrite(String table, StreamRecord.RecordType type, PrimaryKey key, int cellCount) {}
