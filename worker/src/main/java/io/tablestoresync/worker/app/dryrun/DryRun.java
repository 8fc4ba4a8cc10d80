package io.tablestoresync.worker.app.dryrun;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Streams;
import com.google.common.util.concurrent.Futures;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.Resolver;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.TablePlan;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.Threads;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.job.JobRecordManager;
import io.tablestoresync.worker.engine.job.JobReportBuilder;
import io.tablestoresync.worker.engine.job.MembershipResolver;
import io.tablestoresync.worker.engine.job.ReportAggregator;
import io.tablestoresync.worker.engine.job.TableReport;
import io.tablestoresync.worker.engine.run.FailurePolicy;
import io.tablestoresync.worker.engine.run.JobExecutor;
import io.tablestoresync.worker.engine.run.PreflightResult;
import io.tablestoresync.worker.engine.run.SourceCheck;
import io.tablestoresync.worker.engine.run.TableRequest;
import io.tablestoresync.worker.engine.run.WorkerContext;
import io.tablestoresync.worker.engine.state.JobRecord;
import io.tablestoresync.worker.engine.state.TableSet;
import io.tablestoresync.worker.engine.transform.FieldNames;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Runs the preflight checks and reports the plan. It reads the tables and the state table, and writes to none. */
public final class DryRun implements JobExecutor {
    private static final int PARALLELISM = 8;

    /** For finding rows that pass the filter. Many tables share it, but each gets at least a page. */
    private static final Duration SAMPLE_TIMEOUT = Duration.ofSeconds(10);

    private final RunRequest request;
    private final WorkerContext context;

    /** Differs from that of every stored invocation. */
    private final String invocationId = UUID.randomUUID().toString();

    public DryRun(RunRequest request, WorkerContext context) {
        // Without a uid it never gets a stored result, like the CLI.
        String namespace = request.namespace();
        this.request = new RunRequest(
                namespace, request.name(), null, 0, request.spec(), request.dataSources(), request.schedule());
        this.context = context;
    }

    @Override
    public Report execute(CancellationToken cancellation) {
        return preview(false, cancellation).report();
    }

    @Override
    public Report getProgress() {
        return STARTING;
    }

    /** Throws the failure of the entire job, or of its only table. */
    public DryRunResult preview(boolean withRows, CancellationToken cancellation) {
        if (request.spec().source().tables() != null) {
            return previewMany(withRows, cancellation);
        }
        PreflightResult preflight =
                PreflightResult.compute(new TableRequest(request, invocationId, null), context, cancellation);
        new SourceCheck(request.spec(), context.connector(), cancellation)
                .checkNames(List.of(preflight.job().copy()));
        TablePreview only = TablePreview.of(preflight, context, true, SAMPLE_TIMEOUT, cancellation);
        Report report = checkKeptFields(List.of(only))
                .map(failure -> only.report()
                        .withState(Phase.FAILED, failure.getReason(), requireNonNull(failure.getMessage())))
                .orElse(only.report());
        var table = new DryRunResult.Table(requireNonNull(report.tables()).get(0), withRows ? only.rows() : List.of());
        return new DryRunResult(report, List.of(table));
    }

    private DryRunResult previewMany(boolean withRows, CancellationToken cancellation) {
        JobRecord record = new JobRecordManager(request, invocationId, context, cancellation).predict();
        List<TablePreview> previews = previewAll(record, withRows, cancellation);
        List<TableReport> tableReports = new ArrayList<>();
        List<DryRunResult.Table> tables = new ArrayList<>();
        Streams.forEachPair(record.tableSet().tables().stream(), previews.stream(), (entry, preview) -> {
            TableReport tableReport = TableReport.of(entry, preview.report());
            tableReports.add(tableReport);
            tables.add(new DryRunResult.Table(tableReport.toStatus(), preview.rows()));
        });
        ReportAggregator aggregator = new ReportAggregator(tableReports);
        JobReportBuilder reports = new JobReportBuilder(Resolver.resolve(request), record, aggregator);
        Report report = reports.findTableFailure()
                .or(() -> checkKeptFields(previews))
                .or(() -> checkTotalRejections(previews))
                .map(failure -> aggregator.buildReport(
                        Phase.FAILED, failure.getReason(), failure.getMessage() + reports.formatNotes(), null, null))
                .orElseGet(() -> aggregator.buildReport(
                        Phase.PLANNED, Reason.Planned, summarize(tables) + reports.formatNotes(), null, null));
        return new DryRunResult(report, tables);
    }

    private List<TablePreview> previewAll(JobRecord record, boolean withRows, CancellationToken cancellation) {
        List<TableSet.Entry> entries = record.tableSet().tables();
        MembershipResolver members = new MembershipResolver(request, invocationId, record);
        Duration sampleTimeout = Comparators.min(
                SAMPLE_TIMEOUT, SAMPLE_TIMEOUT.multipliedBy(PARALLELISM).dividedBy(Math.max(1, entries.size())));
        Set<String> targets = new HashSet<>();
        ExecutorService threads = Executors.newFixedThreadPool(PARALLELISM, Threads.createFactory("plan"));
        try {
            List<Future<TablePreview>> previews = new ArrayList<>();
            for (TableSet.Entry entry : entries) {
                boolean first = entry.isRunnable() && targets.add(entry.target());
                previews.add(threads.submit(() -> {
                    TablePreview preview = previewOne(entry, members, first, sampleTimeout, cancellation);
                    return withRows ? preview : new TablePreview(preview.report(), List.of(), preview.sample());
                }));
            }
            var all = previews.stream().map(Futures::getUnchecked).toList();
            cancellation.throwIfCancelled();
            return all;
        } finally {
            threads.shutdownNow();
        }
    }

    private TablePreview previewOne(
            TableSet.Entry entry,
            MembershipResolver members,
            boolean first,
            Duration sampleTimeout,
            CancellationToken cancellation) {
        TablePreview skipped = new TablePreview(STARTING, List.of(), null);
        if (!entry.isRunnable()) {
            return skipped;
        }
        try {
            TableRequest table = members.createRequest(entry);
            WorkerContext memberContext = context.forMember(entry.table(), context.timing());
            PreflightResult preflight = PreflightResult.compute(table, memberContext, cancellation);
            return TablePreview.of(preflight, context, first, sampleTimeout, cancellation);
        } catch (CancellationException e) {
            return skipped;
        } catch (RuntimeException e) {
            return new TablePreview(FailurePolicy.toFailure(e).toReport(), List.of(), null);
        }
    }

    /** Certain only if every row was sampled. */
    private Optional<RunFailure> checkKeptFields(List<TablePreview> previews) {
        RowCounts rows = RowCounts.NONE;
        for (TablePreview preview : previews) {
            TablePreview.SampleCounts sample = preview.sample();
            if (sample == null || !sample.complete()) {
                return Optional.empty();
            }
            rows = rows.plus(sample.counts());
        }
        return FieldNames.checkAnyFieldKept(Resolver.resolve(request).copy().transform(), rows);
    }

    private Optional<RunFailure> checkTotalRejections(List<TablePreview> previews) {
        long rejectedCount = previews.stream()
                .flatMap(preview -> Stream.ofNullable(preview.sample()))
                .filter(TablePreview.SampleCounts::inSnapshot)
                .mapToLong(sample -> sample.counts().rejected())
                .sum();
        boolean exceeded = Resolver.resolve(request).settings().errorLimit().isExceededBy(rejectedCount);
        String message =
                rejectedCount + " sampled rows of all tables would be rejected, which is over errorLimit.rows.";
        return exceeded ? Optional.of(new RunFailure(Reason.RowsRejected, message)) : Optional.empty();
    }

    private static String summarize(List<DryRunResult.Table> tables) {
        List<TablePlan> plans = tables.stream()
                .flatMap(table -> Stream.ofNullable(table.status().plan()))
                .toList();
        ToLongFunction<String> count = action ->
                plans.stream().filter(plan -> plan.action().equals(action)).count();
        long nonEmptyCount = tables.stream()
                .filter(table -> table.status().notes().contains(TablePreview.TARGET_HAS_ROWS))
                .count();
        return "Checked %s, and wrote nothing. A run would create %d and replace %d.%s"
                .formatted(
                        FailurePolicy.formatCount(plans.size(), "table"),
                        count.applyAsLong("Create"),
                        count.applyAsLong("Replace"),
                        nonEmptyCount == 0 ? "" : " Targets that already have rows: %d.".formatted(nonEmptyCount));
    }
}
