package io.tablestoresync.emulator.timeseries;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.FailedRowInfo;
import com.google.common.primitives.ImmutableIntArray;
import io.tablestoresync.emulator.service.RequestContext;
import io.tablestoresync.emulator.service.ServiceException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The indexes of the batch rows to apply, and the failures to report. Dropped rows are in neither. */
record BatchValidation(ImmutableIntArray acceptedIndexes, List<FailedRowInfo> failures) {
    /** Validates every row before any is applied, because an invalid row may fail the whole request. */
    static BatchValidation of(int rowCount, IntConsumer check, RequestContext context) {
        ImmutableIntArray.Builder accepted = ImmutableIntArray.builder(rowCount);
        List<FailedRowInfo> failures = new ArrayList<>();
        for (int index = 0; index < rowCount; index++) {
            OtsInternalApi.Error error = findError(index, check, context);
            if (error != null) {
                failures.add(FailedRowInfo.newBuilder()
                        .setRowIndex(index)
                        .setErrorCode(error.getCode())
                        .setErrorMessage(error.getMessage())
                        .build());
            } else if (!context.rowFaults().isDropped(index)) {
                accepted.add(index);
            }
        }
        return new BatchValidation(accepted.build(), failures);
    }

    private static OtsInternalApi.@Nullable Error findError(int index, IntConsumer check, RequestContext context) {
        try {
            check.accept(index);
            return context.rowFaults().getError(index);
        } catch (ServiceException e) {
            if (context.settings().badRowsFailRequest()) {
                throw e;
            }
            return e.getError();
        }
    }
}
