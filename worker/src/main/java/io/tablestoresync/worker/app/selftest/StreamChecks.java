package io.tablestoresync.worker.app.selftest;

import static io.tablestoresync.worker.app.selftest.AssumptionViolation.require;

import com.alicloud.openservices.tablestore.model.StreamRecord;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Checks the stream of a time series table through the {@link ReferenceClient}. */
record StreamChecks(SeriesTable table, ChangeStream stream, WorkerDriver driver) {
    private static final String SERIES = "streamed";
    private static final int POINT_COUNT = 20;
    private static final int LARGE_PAGE_SIZE = 100;
    private static final long MINUTE_MICROS = 60_000_000;

    void run(CheckRunner runner) {
        runner.runCheck(Assumption.StreamRetention, this::checkRetention);
        long before = getServiceTimeMicros();
        table.put(IntStream.range(0, POINT_COUNT)
                .mapToObj(index -> SeriesTable.createPoint(SERIES, before - 10 * MINUTE_MICROS - index))
                .toList());
        Range<Long> written = Range.closed(before - MINUTE_MICROS, getServiceTimeMicros() + MINUTE_MICROS);
        List<String> oldest = stream.seek(null);
        if (runner.runCheck(Assumption.StreamDelay, () -> checkDelay(oldest))) {
            List<StreamRecord> records = readRecords(oldest, LARGE_PAGE_SIZE);
            runner.runCheck(Assumption.StreamRecords, () -> checkRecords(records, written));
            runner.runCheck(Assumption.StreamReplay, () -> checkReplay(oldest, records));
            runner.runCheck(Assumption.StreamSeek, () -> checkSeek(records));
        }
    }

    private String checkRetention() {
        int hours = stream.getRetentionHours();
        String observation = "The stream retains changes for %d h.".formatted(hours);
        require(hours > 0, observation);
        return observation;
    }

    private String checkDelay(List<String> oldest) {
        return table.sdk()
                .waitUntil(() -> readRecords(oldest, LARGE_PAGE_SIZE).size() >= POINT_COUNT)
                .map(elapsed -> "The changes appeared after %d ms.".formatted(elapsed.toMillis()))
                .orElseThrow(() -> new AssumptionViolation("Timed out waiting for the changes to appear."));
    }

    private static String checkRecords(List<StreamRecord> records, Range<Long> written) {
        for (StreamRecord record : records) {
            StreamRecord.RecordType type = record.getRecordType();
            require(type == StreamRecord.RecordType.PUT, "A record is of type %s.", type);
            long micros = getTimestampMicros(record);
            require(written.contains(micros), "A record has timestamp %s, outside %s.", micros, written);
        }
        return "%d writes produced %d put records.".formatted(POINT_COUNT, records.size());
    }

    private String checkReplay(List<String> oldest, List<StreamRecord> records) {
        require(encode(readRecords(oldest, 3)).equals(encode(records)), "The records or their order changed.");
        return "The same %d records were returned again.".formatted(records.size());
    }

    private String checkSeek(List<StreamRecord> records) {
        long first = Collections.min(Lists.transform(records, StreamChecks::getTimestampMicros));
        for (long time : List.of(first, first - 10 * MINUTE_MICROS)) {
            ReferenceClient.captureError(() -> AssumptionViolation.requireSameElements(
                            "records", encode(records), encode(readRecords(stream.seek(time), LARGE_PAGE_SIZE))))
                    .ifPresent(error -> {
                        throw new AssumptionViolation("A seek failed with %s.".formatted(error.getErrorCode()));
                    });
        }
        return "Seeks to the first record's timestamp and to 10 minutes before it skipped no record.";
    }

    /** Returns only the records of {@link #SERIES}. */
    private List<StreamRecord> readRecords(List<String> iterators, int limit) {
        return stream.readRecords(iterators, limit).stream()
                .filter(record -> record.getPrimaryKey().jsonize().contains(SERIES))
                .toList();
    }

    private static List<String> encode(List<StreamRecord> records) {
        return Lists.transform(records, record -> record.getPrimaryKey().jsonize() + getTimestampMicros(record));
    }

    private static long getTimestampMicros(StreamRecord record) {
        return record.getSequenceInfo().getTimestamp();
    }

    private long getServiceTimeMicros() {
        return driver.getServiceTime(table.name()).toEpochMilli() * 1000;
    }
}
