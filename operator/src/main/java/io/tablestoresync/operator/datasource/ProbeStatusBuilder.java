package io.tablestoresync.operator.datasource;

import static java.util.Objects.requireNonNull;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resolve.DataSourceRules;
import io.tablestoresync.api.resolve.InvalidSpecException;
import io.tablestoresync.api.resource.DataSource;
import io.tablestoresync.api.resource.DataSourceStatus;
import io.tablestoresync.api.resource.DataSourceStatus.Probes;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.api.status.Condition;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.operator.resources.Json;
import io.tablestoresync.operator.status.StatusBuilder;
import io.tablestoresync.operator.status.StatusReason;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An immutable builder of a DataSource's status. */
record ProbeStatusBuilder(
        DataSourceSpec spec, Report report, @Nullable String jobName, Probes probes)
        implements StatusBuilder<DataSourceStatus> {
    private static final StatusReason PROBING = new StatusReason(Reason.Probing, "A pod is testing the connection.");

    /** Discards the probe results of a previous spec. */
    static ProbeStatusBuilder of(DataSource dataSource) {
        DataSourceSpec spec = dataSource.getSpec();
        DataSourceStatus status = dataSource.getStatus();
        String hash = Json.computeHashWithout(spec, "description");
        if (status.probes() == null || !status.probes().spec().equals(hash)) {
            return new ProbeStatusBuilder(
                    spec, PROBING.toReport(Phase.PENDING), status.jobName(), new Probes(hash, 0, null));
        }
        Report report = StatusReason.parse(requireNonNull(status.reason()), requireNonNull(status.message()))
                .toReport(requireNonNull(status.phase()));
        return new ProbeStatusBuilder(spec, report, status.jobName(), status.probes());
    }

    @Override
    public ProbeStatusBuilder withState(Phase phase, StatusReason cause) {
        return new ProbeStatusBuilder(spec, cause.toReport(phase), jobName, probes);
    }

    ProbeStatusBuilder withRejection(StatusReason cause) {
        return new ProbeStatusBuilder(spec, cause.toReport(Phase.PENDING), null, new Probes(probes.spec(), 0, null));
    }

    /** A failure stays in the status during the retry. */
    ProbeStatusBuilder withProbeJob(String job) {
        return new ProbeStatusBuilder(
                spec, report.phase() == Phase.FAILED ? report : PROBING.toReport(Phase.PENDING), job, probes);
    }

    ProbeStatusBuilder withResult(Report result, Instant now) {
        int failures = result.phase() == Phase.FAILED ? probes.failures() + 1 : 0;
        return new ProbeStatusBuilder(spec, result, jobName, new Probes(probes.spec(), failures, now.toString()));
    }

    @Override
    public boolean runsToCompletion() {
        return false;
    }

    @Override
    public DataSourceStatus toStatus(long generation, List<Condition> conditions) {
        String reason = report.reason().name();
        return new DataSourceStatus(
                generation, report.phase(), reason, report.message(), findEndpoint(), jobName, probes, conditions);
    }

    private @Nullable String findEndpoint() {
        try {
            DataSourceRules.check(spec);
            return spec.resolveEndpoint();
        } catch (InvalidSpecException e) {
            // A malformed endpoint may contain a password.
            return null;
        }
    }
}
