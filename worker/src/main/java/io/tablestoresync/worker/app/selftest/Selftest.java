package io.tablestoresync.worker.app.selftest;

import com.alicloud.openservices.tablestore.SyncClient;
import com.alicloud.openservices.tablestore.TableStoreException;
import io.tablestoresync.api.pod.ProbeRequest;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.app.ConnectionProbe;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.tablestore.client.CredentialsProvider;
import io.tablestoresync.worker.tablestore.client.SecretProvider;
import java.util.List;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks every {@link Assumption} on one DataSource, in temporary tables that are deleted on every exit path. */
public record Selftest(String dataSource, DataSourceSpec spec, SecretProvider secrets, SelftestTimeouts timeouts) {
    private static final Logger LOG = LoggerFactory.getLogger(Selftest.class);

    /** Fails with {@code ReadOnly} if {@code spec} forbids writes. */
    public Selftest {
        if (Boolean.TRUE.equals(spec.readOnly())) {
            throw new RunFailure(
                    Reason.ReadOnly,
                    "DataSource %s has readOnly: true, and selftest creates tables and writes rows. Select another DataSource with --name, or remove readOnly."
                            .formatted(dataSource));
        }
    }

    public SelftestReport run(CancellationToken cancellation) {
        TempTables tempTables = new TempTables();
        CheckRunner runner = new CheckRunner(cancellation);
        CredentialsProvider credentialsProvider = CredentialsProvider.of(dataSource, spec, secrets);
        LOG.atInfo()
                .addKeyValue("dataSource", dataSource)
                .addKeyValue("tablePrefix", tempTables.getPrefix())
                .log("Starting selftest");
        List<String> undeletedTables;
        try (var sdk = new ReferenceClient(spec, credentialsProvider, timeouts, cancellation)) {
            runner.runGroup(Assumption.OwnRequests, Assumption.IndexedCopy, () -> {
                if (runner.runCheck(Assumption.OwnRequests, () -> checkConnection(sdk))) {
                    runAllChecks(runner, sdk, new WorkerDriver(this, tempTables, cancellation));
                }
            });
        } finally {
            // A separate client, so that cancellation does not abort the cleanup.
            try (var sdk = new ReferenceClient(spec, credentialsProvider, timeouts, new CancellationToken())) {
                undeletedTables = tempTables.deleteAll(sdk);
            }
        }
        return new SelftestReport(dataSource, spec.instance(), runner.getResults(), undeletedTables);
    }

    private String checkConnection(ReferenceClient sdk) {
        Report probeReport = ConnectionProbe.probe(new ProbeRequest(dataSource, spec), secrets, timeouts.timing());
        if (probeReport.phase() == Phase.SUCCEEDED) {
            return "Requests are signed with %s.".formatted(spec.region() == null ? "V2" : "V4");
        }

        String template = "The SDK's request was accepted, but the worker's was not. %s";
        AssumptionViolation.require(!isAuthenticated(sdk), template, probeReport.message());
        throw new RunFailure(probeReport.reason(), probeReport.message());
    }

    private static boolean isAuthenticated(ReferenceClient sdk) {
        try {
            sdk.call(SyncClient::listTable);
            return true;
        } catch (RuntimeException e) {
            return e instanceof TableStoreException serviceError
                    && ReferenceClient.classifyError(serviceError) == ErrorKind.DENIED;
        }
    }

    private static void runAllChecks(CheckRunner runner, ReferenceClient sdk, WorkerDriver driver) {
        TempTables tempTables = driver.tempTables();
        Function<String, SeriesTable> series = purpose -> new SeriesTable(sdk, tempTables.allocateSeriesTable(purpose));
        Function<String, WideTable> wide = purpose -> new WideTable(sdk, tempTables.allocateWideTable(purpose));
        Runnable seriesChecks = () -> new SeriesChecks(series.apply("points"), driver).run(runner);
        runner.runGroup(Assumption.WarmUp, Assumption.StreamSeek, seriesChecks);
        runner.runGroup(Assumption.SeriesFullCopy, Assumption.SeriesRepair, () -> {
            new SeriesCopyChecks(series.apply("points_source"), series.apply("points_target"), driver).run(runner);
        });
        Function<String, RegionalChecks> regional = purpose ->
                new RegionalChecks(series.apply(purpose + "_source"), series.apply(purpose + "_target"), driver);
        runner.runCheck(Assumption.CustomKeys, () -> regional.apply("keyed").checkCustomKeys());
        runner.runCheck(
                Assumption.LastpointIndex, () -> regional.apply("lastpoint").checkLastpointIndex());
        Runnable wideChecks = () -> new WideChecks(wide.apply("rows"), tempTables).run(runner);
        runner.runGroup(Assumption.Conditions, Assumption.WideIdentity, wideChecks);
        Function<String, WideCopyChecks> wideCopy =
                purpose -> new WideCopyChecks(wide.apply(purpose + "_source"), wide.apply(purpose + "_target"), driver);
        Runnable wideCopyChecks = () -> wideCopy.apply("rows").run(runner);
        runner.runGroup(Assumption.WideFullCopy, Assumption.WideRepair, wideCopyChecks);
        runner.runCheck(Assumption.IndexedCopy, () -> wideCopy.apply("indexed").checkIndexedCopy());
    }
}
