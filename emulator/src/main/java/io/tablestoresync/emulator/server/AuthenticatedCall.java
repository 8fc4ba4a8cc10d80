package io.tablestoresync.emulator.server;

import io.tablestoresync.emulator.ApiCall;
import io.tablestoresync.emulator.Point;
import io.tablestoresync.emulator.RowWrite;
import io.tablestoresync.emulator.service.Command;
import io.tablestoresync.emulator.service.Instance;
import java.util.List;

/** A request that has been authenticated and decoded. */
record AuthenticatedCall(Instance target, String operationName, Signer signer, Command command) implements ApiCall {
    @Override
    public String getInstance() {
        return target.getName();
    }

    @Override
    public String getOperation() {
        return operationName;
    }

    @Override
    public String getAccessKeyId() {
        return signer.accessKeyId();
    }

    @Override
    public String getTable() {
        return command.table();
    }

    @Override
    public int getRowCount() {
        return command.rowCount();
    }

    @Override
    public List<Point> getPoints() {
        return command.points().get();
    }

    @Override
    public List<RowWrite> getWrites() {
        return command.writes().get();
    }
}
