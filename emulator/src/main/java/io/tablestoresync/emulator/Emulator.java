package io.tablestoresync.emulator;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.tablestoresync.emulator.control.ControlEndpoint;
import io.tablestoresync.emulator.control.TableControlHandler;
import io.tablestoresync.emulator.ram.Sts;
import io.tablestoresync.emulator.server.Authenticator;
import io.tablestoresync.emulator.server.Dispatcher;
import io.tablestoresync.emulator.server.FaultChain;
import io.tablestoresync.emulator.server.HttpServer;
import io.tablestoresync.emulator.server.RequestCounters;
import io.tablestoresync.emulator.service.Service;
import io.tablestoresync.emulator.service.TablePath;
import io.tablestoresync.emulator.stream.StreamAdmin;
import io.tablestoresync.emulator.synthetic.BacklogWindow;
import io.tablestoresync.emulator.synthetic.DataProfile;
import io.tablestoresync.emulator.synthetic.LiveLoadScheduler;
import io.tablestoresync.emulator.synthetic.SyntheticTables;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.net.ssl.KeyManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * A running in-memory emulator of the Tablestore service.
 *
 * <pre>{@code
 * try (Emulator emulator = Emulator.builder().accessKey("id", "secret").instance("source").start()) {
 *     var client = new TimeseriesClient(emulator.getEndpoint(), "id", "secret", "source");
 * }
 * }</pre>
 */
public final class Emulator implements AutoCloseable {
    private final Service service;
    private final FaultChain faults = new FaultChain();
    private final RequestCounters counters = new RequestCounters();
    private final StreamAdmin streamAdmin;
    private final LiveLoadScheduler loads;
    private final Sts sts;
    private final HttpServer server;

    private Emulator(Builder builder) {
        service = new Service(builder.instances, builder.clock, builder.settings);
        BacklogWindow backlogWindow = BacklogWindow.before(service.now());
        builder.syntheticTables.createTables(service, backlogWindow);
        streamAdmin = new StreamAdmin(service);
        loads = new LiveLoadScheduler(service);
        sts = new Sts(service::now);
        var authenticator = new Authenticator(builder.secrets, sts, builder.clock);
        var dispatcher = new Dispatcher(service, authenticator, faults, counters);
        var tables = new TableControlHandler(service, streamAdmin, loads);
        var control = new ControlEndpoint(service, authenticator, faults, counters, tables, backlogWindow);
        var address = new InetSocketAddress(builder.address, builder.port);
        server = new HttpServer(address, builder.tls, builder.tlsProtocols, dispatcher, sts, control::handleRequest);
    }

    public static Builder builder() {
        return new Builder();
    }

    /** The client endpoint URL, such as {@code http://127.0.0.1:9400}. */
    public String getEndpoint() {
        return server.getUrl();
    }

    /** Advances the clock for TTLs, streams, warm-up and response dates. Request dates use the original clock. */
    public void advanceClock(Duration duration) {
        service.advanceClock(duration);
    }

    /** The STS emulator, which is served at the same endpoint. */
    public Sts getSts() {
        return sts;
    }

    public Instant now() {
        return service.now();
    }

    /** Makes every scan token issued so far fail with {@code OTSParameterInvalid}. Splits stay valid. */
    public void expireScanTokens() {
        service.getPaging().expireScanTokens();
    }

    /** Changes settings for all later requests, as in {@code configure(s -> s.pageRows(10).emptyPageEvery(3))}. */
    public void configure(Consumer<Settings.Builder> change) {
        service.configure(change);
    }

    /** Counts authenticated requests by operation, including failed ones. */
    public Map<String, Long> getRequestCounts() {
        return ImmutableMap.copyOf(
                Maps.transformValues(counters.getTotalsByOperation(), RequestCounters.Totals::requests));
    }

    /** Adds a fault. Faults are evaluated in injection order; the first outcome other than pass applies. */
    public Registration injectFault(Fault fault) {
        return faults.add(fault);
    }

    /** The ids of the writable shards in key order, so consecutive ones can be merged. */
    public List<String> listOpenShards(String instance, String table) {
        return streamAdmin.listOpenShards(new TablePath(instance, table));
    }

    /** Closes an open shard and creates two children, each with half of its key range. */
    public void splitShard(String instance, String table, String shardId) {
        streamAdmin.splitShard(new TablePath(instance, table), shardId);
    }

    /** Closes two adjacent open shards, given in either order, and creates one child. */
    public void mergeShards(String instance, String table, String shardId, String adjacentShardId) {
        streamAdmin.mergeShards(new TablePath(instance, table), shardId, adjacentShardId);
    }

    /** Starts a new epoch in an open shard, with timestamps {@code clockLag} behind the emulator's clock. */
    public void stepStreamClockBack(String instance, String table, String shardId, Duration clockLag) {
        streamAdmin.stepClockBack(new TablePath(instance, table), shardId, clockLag);
    }

    /** Deletes a shard and its records. If it was open, a new shard without a parent takes over its key range. */
    public void dropShard(String instance, String table, String shardId) {
        streamAdmin.dropShard(new TablePath(instance, table), shardId);
    }

    /** Replaces a table's stream with an empty one that has a new id. The rows are unchanged. */
    public void recreateStream(String instance, String table) {
        streamAdmin.recreateStream(new TablePath(instance, table));
    }

    @Override
    public void close() {
        server.close();
        loads.close();
    }

    /** Configures an emulator. By default it listens on a free loopback port. */
    public static final class Builder {
        private final Map<String, String> secrets = new HashMap<>();
        private final List<String> instances = new ArrayList<>();
        private final SyntheticTables syntheticTables = new SyntheticTables();
        private Settings settings = Settings.DEFAULTS;
        private Clock clock = Clock.systemUTC();
        private InetAddress address = InetAddress.getLoopbackAddress();
        private int port;
        private @Nullable KeyManagerFactory tls;
        private List<String> tlsProtocols = List.of("TLSv1.3", "TLSv1.2");

        private Builder() {}

        /** Adds an access key that is valid for every instance. */
        public Builder accessKey(String id, String secret) {
            secrets.put(id, secret);
            return this;
        }

        public Builder instance(String name) {
            instances.add(name);
            return this;
        }

        public Builder configure(Consumer<Settings.Builder> change) {
            settings = settings.with(change);
            return this;
        }

        /** Sets the clock. Authentication fails if it differs from the client's by more than 15 minutes. */
        public Builder clock(Clock clock) {
            this.clock = clock;
            return this;
        }

        public Builder bind(InetAddress address) {
            this.address = address;
            return this;
        }

        public Builder port(int port) {
            this.port = port;
            return this;
        }

        /** Serves HTTPS as well as HTTP, on the same port. */
        public Builder tls(KeyManagerFactory keyManagers) {
            this.tls = keyManagers;
            return this;
        }

        /** Restricts HTTPS to these protocols. The Java SDK's HTTP client often hangs on a new TLSv1.3 connection. */
        public Builder tlsProtocols(String... protocols) {
            tlsProtocols = List.of(protocols);
            return this;
        }

        /** Adds a table whose rows are computed on read, from {@code rowCount} and {@code profile} only. */
        public Builder addGeneratedTable(String instance, String table, long rowCount, DataProfile profile) {
            syntheticTables.addGeneratedTable(new TablePath(instance, table), rowCount, profile);
            return this;
        }

        /** Adds a table that counts and digests written rows without storing them. */
        public Builder addDiscardingTable(String instance, String table, DataProfile profile) {
            syntheticTables.addDiscardingTable(new TablePath(instance, table), profile);
            return this;
        }

        /** Adds a generated table's rows to its stream, with write times from 90 to 30 minutes before the start. */
        public Builder addBacklog(String instance, String table, int shardCount) {
            syntheticTables.addBacklog(new TablePath(instance, table), shardCount);
            return this;
        }

        public Emulator start() {
            return new Emulator(this);
        }
    }
}
