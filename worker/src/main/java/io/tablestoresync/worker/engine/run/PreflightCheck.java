package io.tablestoresync.worker.engine.run;

import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.api.spec.DataLoss;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.spec.WriteMode;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.Connector;
import io.tablestoresync.worker.engine.connector.RowPipeline;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.TableAdmin;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.connector.TableKind;
import io.tablestoresync.worker.engine.state.TableBinding;
import io.tablestoresync.worker.engine.state.TargetRecord;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Describes the two tables, and rejects a copy that their schemas do not allow. It writes nothing. */
public record PreflightCheck(CopyConfig copy, WorkerContext context, CancellationToken cancellation) {
    /** {@code stored} is from the latest run of the name, if there is one. */
    public InspectedTables inspect(@Nullable TableBinding stored) {
        Connector connector = context.connector();
        TableDescriptor source = connector
                .source()
                .detect(stored == null ? TableKind.TIME_SERIES : stored.kind(), cancellation)
                .orElseThrow(() -> tableNotFound(copy.source(), "table", "Check source.table; letter case matters."));
        TableAdmin admin = connector.createAdmin(copy, source);
        TableDescriptor target =
                connector.target().describe(source.kind(), cancellation).orElse(null);
        TableDescriptor required = target != null ? raiseRetention(admin, target) : describeNewTarget(admin, stored);
        admin.checkTarget(required);
        admin.checkMappings(cancellation);

        TableDescriptor expected =
                target == null || copy.sink().mode() == WriteMode.REPLACE ? required.asCreated() : required;
        RowPipeline<?> pipeline = admin.createPipeline(expected);
        Duration streamRetention = copy.readsStream() ? readStreamRetention(admin, pipeline) : Duration.ZERO;
        return new InspectedTables(
                admin, target, target != null && !required.equals(target), expected, pipeline, streamRetention);
    }

    /** A target that a run created for this source keeps as much as the source, unless it has been altered since. */
    private TableDescriptor raiseRetention(TableAdmin admin, TableDescriptor target) {
        TableDescriptor raised = admin.raiseRetention(target);
        if (raised.equals(target) || copy.mode() == Mode.VERIFY || copy.allows(DataLoss.SHORTER_RETENTION)) {
            return target;
        }
        TargetRecord.Creation creation =
                context.locations().readHistory(copy, target, cancellation).findCreation(copy);
        return creation != null && creation.retention().equals(target.getRetention()) ? raised : target;
    }

    private TableDescriptor describeNewTarget(TableAdmin admin, @Nullable TableBinding stored) {
        TableKind kind = admin.source().kind();
        if (copy.mode() == Mode.VERIFY) {
            throw tableNotFound(copy.target(), kind.getDisplayName(), "Check target.table; letter case matters.");
        }
        TableBinding.Replaced dropped = RunFactory.findDroppedTarget(stored, copy, kind);
        if (dropped != null) {
            return admin.parseDefinition(dropped.definition());
        }
        if (!copy.sink().createIfMissing()) {
            throw tableNotFound(copy.target(), kind.getDisplayName(), "Create it, or remove createIfMissing: false.");
        }
        return admin.deriveTarget();
    }

    private Duration readStreamRetention(TableAdmin admin, RowPipeline<?> pipeline) {
        if (admin.source().streamId().isEmpty()) {
            throw new RunFailure(
                    Reason.NoStream,
                    "%s has no stream, so its changes cannot be replicated. %s"
                            .formatted(copy.source(), admin.getNoStreamAdvice()));
        }
        return pipeline.changes().describeStream(cancellation).retention();
    }

    private static RunFailure tableNotFound(TableRef table, String kind, String advice) {
        return new RunFailure(
                Reason.TableNotFound,
                "DataSource %s: instance %s has no %s %s. %s"
                        .formatted(table.dataSource(), table.instance(), kind, table.table(), advice));
    }
}
