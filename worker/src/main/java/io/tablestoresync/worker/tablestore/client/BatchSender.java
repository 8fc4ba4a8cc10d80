package io.tablestoresync.worker.tablestore.client;

import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.engine.connector.RetryPolicy;
import io.tablestoresync.worker.engine.connector.ServiceException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/**
 * Sends one batch until every row is acknowledged or rejected. Rows that fail inside a successful response are retried
 * without the others. A batch that is rejected as a whole is bisected to isolate the invalid rows.
 */
public record BatchSender(TableClient table, Runnable onUnknownOutcome, CancellationToken cancellation) {
    public record RowError(int row, ServiceException error) {}

    public interface Sender {
        /** Sends one request and returns the errors that its response lists for {@code rows}. */
        List<RowError> send(int[] rows);
    }

    /** Throws {@link ServiceException} for errors that no row causes, such as a missing table or a denied write. */
    public void sendAll(int[] rows, Sender sender, Consumer<List<RowError>> onRejected) {
        RetryPolicy.Backoff backoff = table.retryPolicy().createBackoff();
        int[] pending = rows;
        while (pending.length > 0) {
            boolean retryRejections = table.gracePeriod().mayRejectValidRows();
            List<RowError> errors;
            try {
                errors = sendThrottled(pending, sender);
            } catch (ServiceException e) {
                if (e.getKind() == ErrorKind.INVALID && pending.length > 1) {
                    sendAll(Arrays.copyOfRange(pending, 0, pending.length / 2), sender, onRejected);
                    sendAll(Arrays.copyOfRange(pending, pending.length / 2, pending.length), sender, onRejected);
                    return;
                }
                errors = Arrays.stream(pending)
                        .mapToObj(row -> new RowError(row, e))
                        .toList();
            }
            if (errors.size() < pending.length) {
                table.gracePeriod().recordWrite();
                backoff = table.retryPolicy().createBackoff();
            }
            if (errors.isEmpty()) {
                return;
            }
            List<RowError> retryable = triageErrors(errors, retryRejections, onRejected);
            if (!retryable.isEmpty()) {
                backoff.pause(retryable.get(0).error(), cancellation);
            }
            pending = retryable.stream().mapToInt(RowError::row).toArray();
        }
    }

    private List<RowError> sendThrottled(int[] rows, Sender sender) {
        return table.sendThrottled(
                cancellation, () -> sendOnce(rows, sender), errors -> hasError(errors, ErrorKind.THROTTLED));
    }

    private List<RowError> sendOnce(int[] rows, Sender sender) {
        boolean outcomeUnknown = true;
        try {
            List<RowError> errors = sender.send(rows);
            outcomeUnknown = hasError(errors, ErrorKind.TRANSIENT);
            return errors;
        } catch (ServiceException e) {
            outcomeUnknown = e.getKind() == ErrorKind.TRANSIENT;
            throw e;
        } catch (CancellationException e) {
            outcomeUnknown = cancellation.isAborted();
            throw e;
        } finally {
            if (outcomeUnknown) {
                onUnknownOutcome.run();
            }
        }
    }

    private static boolean hasError(List<RowError> errors, ErrorKind kind) {
        return errors.stream().anyMatch(row -> row.error().getKind() == kind);
    }

    /** Reports the rejected rows and returns the retryable ones. */
    private List<RowError> triageErrors(
            List<RowError> errors, boolean retryRejections, Consumer<List<RowError>> onRejected) {
        List<RowError> retryable = new ArrayList<>();
        List<RowError> rejected = new ArrayList<>();
        for (RowError rowError : errors) {
            ServiceException error = rowError.error();
            if (error.getKind() == ErrorKind.INVALID) {
                (retryRejections ? retryable : rejected).add(rowError);
            } else if (error.getKind().isRetryable() || table.gracePeriod().isTableNotReady(error)) {
                retryable.add(rowError);
            } else {
                throw error;
            }
        }
        if (!rejected.isEmpty()) {
            onRejected.accept(rejected);
        }
        return retryable;
    }
}
