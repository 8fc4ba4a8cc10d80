package io.tablestoresync.emulator.service;

import com.aliyun.ots.thirdparty.com.google.protobuf.Message;
import io.tablestoresync.emulator.Point;
import io.tablestoresync.emulator.RowWrite;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** A decoded request: the properties visible to faults, and the action that applies it and returns the response. */
public record Command(
        String table,
        int rowCount,
        Supplier<List<Point>> points,
        Supplier<List<RowWrite>> writes,
        Function<RequestContext, Message> action) {}
