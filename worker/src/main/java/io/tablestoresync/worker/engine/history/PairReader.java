package io.tablestoresync.worker.engine.history;

import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.api.spec.DataLoss;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.state.SourceLink;
import io.tablestoresync.worker.engine.state.TargetLease;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Collects the {@link PairState} of a copy from the state tables. */
record PairReader(CopyConfig copy, TableDescriptor source, StateLocations locations, TimingConfig timing) {
    private static final Logger LOG = LoggerFactory.getLogger(PairReader.class);

    /** Adds the state of the source table. With {@code required}, a new pair is rejected if that cannot be read. */
    PairState readPair(
            TargetHistory history, TableDescriptor target, boolean required, CancellationToken cancellation) {
        PairState pair =
                addSourceState(new PairState(history, null, Set.of(), null), locations.own, target, cancellation);
        for (TargetStore store : locations.sourceStores) {
            try {
                pair = addSourceState(pair, store, target, cancellation);
            } catch (ServiceException e) {
                if (e.getKind() != ErrorKind.DENIED) {
                    throw e;
                }
                handleDenial(store.store().ref(), required && history.link() == null);
            }
        }
        return pair;
    }

    private PairState addSourceState(
            PairState pair, TargetStore store, TableDescriptor target, CancellationToken cancellation) {
        List<SourceLink> links = store.listLinks(copy.source(), source, cancellation);
        // In the opposite direction, this copy's target is the source.
        String targetId = copy.target().toId();
        SourceLink stored = links.stream()
                .filter(link -> link.source().equals(targetId))
                .findAny()
                .orElse(null);
        SourceLink opposite = store.migration()
                .migrateLink(stored, targetId, copy.source(), source, cancellation)
                .link();
        SourceLink latest = pair.opposite();
        if (opposite != null
                && (opposite.sourceIdentity().isEmpty() || target.identity().equals(opposite.sourceIdentity()))
                && (latest == null || opposite.epoch() > latest.epoch())) {
            latest = opposite;
        }

        Set<String> upstream = new HashSet<>(pair.upstream());
        for (SourceLink link : links) {
            if (link.epoch() != SourceLink.NO_DIRECTION
                    && link.cutovers().isEmpty()
                    && !targetId.equals(link.source())) {
                upstream.add(link.source());
                upstream.addAll(link.upstream());
            }
        }
        // Instances of two regions can share a name, and then the job's own lease would match as an opposite one.
        boolean ambiguous = store.equals(locations.own) && copy.source().toId().equals(targetId);
        TargetLease.Conflict lease = pair.oppositeLease();
        if (lease == null && !ambiguous) {
            lease = TargetLease.findOpposite(store.store(), copy, timing, cancellation)
                    .orElse(null);
        }
        return new PairState(pair.history(), latest, upstream, lease);
    }

    /** A pair with a stored direction, or with a non-default state table, does not depend on {@code table}. */
    private void handleDenial(TableRef table, boolean required) {
        if (required && locations.targetDefault == null && !copy.allows(DataLoss.OVERWRITE_PRIMARY)) {
            throw new RunFailure(
                    Reason.PermissionDenied,
                    ("DataSource %s: the access key may not read table %s, which tells whether %s is the primary"
                                    + " of this pair. Grant ots:GetRange on that table, or skip the check with"
                                    + " target.allow: [OverwritePrimary].")
                            .formatted(table.dataSource(), table.table(), copy.target()));
        }
        LOG.debug("Cannot read {}: ots:GetRange is denied.", table);
    }
}
