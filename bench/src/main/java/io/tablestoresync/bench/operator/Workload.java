package io.tablestoresync.bench.operator;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * SyncJobs and SyncSchedules with unschedulable pods, so that only the operator uses CPU. A tenth of the SyncJobs have
 * a filter to compile, and a tenth depend on another.
 */
final class Workload {
    static final String NAMESPACE = "operator-load";
    static final int SYNC_JOBS = 1000;
    static final int SCHEDULES = 200;
    static final int DEPENDENT_JOBS = SYNC_JOBS / 10;

    private static final String POD = "pod: {nodeSelector: {pool: none}}";
    private static final String COPY =
            "source: {dataSource: from, table: table_%d%s}, target: {dataSource: to}, " + POD;

    private Workload() {}

    static String formatDataSources() {
        String spec = "instance: %s-db, endpoint: 'http://tablestore-emulator.tablestore-sync.svc:9400',"
                + " credentials: {secretRef: {name: keys}}, " + POD;
        return formatResource("DataSource", "from", spec.formatted("from"))
                + formatResource("DataSource", "to", spec.formatted("to"));
    }

    static String formatJobsAndSchedules() {
        return Stream.concat(
                        IntStream.range(0, SYNC_JOBS).mapToObj(Workload::formatSyncJob),
                        IntStream.range(0, SCHEDULES).mapToObj(Workload::formatSchedule))
                .collect(Collectors.joining());
    }

    private static String formatSyncJob(int index) {
        String filter = index % 10 == 5 ? ", filter: 'fields.load > %d.5'".formatted(index) : "";
        String dependsOn = index % 10 == 9 ? ", dependsOn: [job-%d]".formatted(index - 1) : "";
        return formatResource("SyncJob", "job-" + index, COPY.formatted(index, filter) + dependsOn);
    }

    private static String formatSchedule(int index) {
        String spec = "schedule: '@yearly', template: {%s}".formatted(COPY.formatted(index, ""));
        return formatResource("SyncSchedule", "schedule-" + index, spec);
    }

    private static String formatResource(String kind, String name, String spec) {
        return """
                ---
                apiVersion: tablestoresync.io/v1alpha1
                kind: %s
                metadata: {namespace: %s, name: %s}
                spec: {%s}
                """.formatted(kind, NAMESPACE, name, spec);
    }
}
