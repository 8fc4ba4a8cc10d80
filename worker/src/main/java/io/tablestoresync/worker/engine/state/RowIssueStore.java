package io.tablestoresync.worker.engine.state;

import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The {@link RowIssue}s of one job name. Their number is unbounded, so they are processed a page at a time. */
public record RowIssueStore(JobStateStore state) {
    private static final String PREFIX = "finding/";

    /** {@code entries} are by the ordinal of their row within {@code unit}. */
    public void save(long step, WorkUnit unit, Map<Long, RowIssue.Entry> entries, CancellationToken cancellation) {
        List<StateMutation> puts = new ArrayList<>();
        entries.forEach((ordinal, entry) -> puts.add(put(formatEntry(step, unit, ordinal), entry)));
        state.store().write(puts, cancellation);
    }

    /** Deletes the issues of earlier runs, except those of the same invocation. */
    public void deleteBefore(RunRecord run, CancellationToken cancellation) {
        long firstStep = run.listRejectSteps().stream().reduce(run.id(), Math::min);
        delete(PREFIX, PREFIX + JobStateStore.padNumber(firstStep), cancellation);
    }

    public void deleteFrom(long step, WorkUnit unit, long ordinal, CancellationToken cancellation) {
        delete(formatEntry(step, unit, ordinal), formatPrefix(step) + unit.id() + "/~", cancellation);
    }

    /** The current issues of the latest run. Returns false if there has been no run. */
    public boolean list(Consumer<RowIssue> consumer, CancellationToken cancellation) {
        Optional<RunRecord> single = state.readRun(cancellation).filter(run -> !run.isRetired());
        if (single.isPresent()) {
            listOfRun(single.get(), consumer, cancellation);
            return true;
        }
        Optional<JobRecord> stored = state.readJob(cancellation).map(StateRow::value);
        stored.ifPresent(job -> job.tableSet().tables().forEach(entry -> {
            JobStateStore member = state.forMember(entry.table());
            member.readRun(cancellation)
                    .filter(run -> run.belongsTo(job.hash(), job.getJobRunId()))
                    .ifPresent(run -> new RowIssueStore(member).listOfRun(run, consumer, cancellation));
        }));
        return stored.isPresent();
    }

    public void forEach(long step, CancellationToken cancellation, Consumer<RowIssue.Entry> consumer) {
        update(step, cancellation, entry -> {
            consumer.accept(entry);
            return entry;
        });
    }

    public void update(long step, CancellationToken cancellation, UnaryOperator<RowIssue.Entry> change) {
        mutateRange(formatPrefix(step), formatPrefix(step) + "~", cancellation, row -> {
            RowIssue.Entry entry = row.parse(RowIssue.Entry.class).value();
            RowIssue.Entry next = change.apply(entry);
            return next.equals(entry) ? Stream.empty() : Stream.of(put(row.entry(), next));
        });
    }

    private void listOfRun(RunRecord run, Consumer<RowIssue> consumer, CancellationToken cancellation) {
        Set<Long> steps = run.listRejectSteps();
        steps.add(run.step().number());
        Stream.of(run.totals().comparison(), run.totals().attributes())
                .filter(Objects::nonNull)
                .forEach(comparison -> steps.add(comparison.step()));
        steps.forEach(step -> forEach(step, cancellation, entry -> consumer.accept(entry.issue())));
    }

    private void delete(String from, String to, CancellationToken cancellation) {
        mutateRange(from, to, cancellation, row -> Stream.of(StateMutation.delete(state.scope(), row.entry())));
    }

    private void mutateRange(
            String from,
            String to,
            CancellationToken cancellation,
            Function<StateRow<String>, Stream<StateMutation>> mutate) {
        StateStore store = state.store();
        for (String next = from; next != null; ) {
            StateStore.Listing page =
                    store.readPage(new StateStore.Range(state.scope(), next, to), false, cancellation);
            store.write(page.rows().stream().flatMap(mutate).toList(), cancellation);
            next = page.nextEntry();
        }
    }

    private StateMutation put(String entry, RowIssue.Entry value) {
        return StateMutation.overwrite(state.scope(), entry, value);
    }

    private static String formatPrefix(long step) {
        return PREFIX + JobStateStore.padNumber(step) + "/";
    }

    private static String formatEntry(long step, WorkUnit unit, long ordinal) {
        return formatPrefix(step) + unit.id() + "/" + JobStateStore.padNumber(ordinal);
    }
}
