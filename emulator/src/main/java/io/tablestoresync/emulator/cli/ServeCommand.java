package io.tablestoresync.emulator.cli;

import io.tablestoresync.emulator.Emulator;
import io.tablestoresync.emulator.control.SettingsParser;
import io.tablestoresync.emulator.service.TablePath;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import javax.net.ssl.KeyManagerFactory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "tablestore-emulator",
        description = "Serves the Tablestore API from memory until it is stopped.",
        subcommands = {FillCommand.class, CompareCommand.class},
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ServeCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(names = "--port", defaultValue = "9400", description = "Listen port; 0 selects a free port. Default: 9400.")
    int port;

    @Option(names = "--bind", paramLabel = "ADDRESS", defaultValue = "127.0.0.1", description = "Default: 127.0.0.1.")
    InetAddress bindAddress;

    @Option(names = "--access-key", paramLabel = "ID:SECRET", description = "An access key to accept. Repeatable.")
    List<AccessKey> accessKeys = new ArrayList<>();

    @Option(names = "--instance", paramLabel = "NAME", description = "An instance to serve. Repeatable.")
    List<String> instances = new ArrayList<>();

    @Option(names = "--latency", paramLabel = "DURATION", description = "Added to every response, such as 20ms.")
    Duration latency = Duration.ZERO;

    @Option(names = "--warm-up", paramLabel = "DURATION", description = "How long a new table rejects row access.")
    Duration warmUp = Duration.ZERO;

    @Option(names = "--rate-per-key", paramLabel = "ROWS", description = "Write limit per access key, in rows/s.")
    int ratePerKey;

    @Option(names = "--set", paramLabel = "NAME=VALUE", description = "Any setting, such as emptyPageEvery=3.")
    Map<String, String> settings = new LinkedHashMap<>();

    @Option(
            names = "--generate",
            paramLabel = "INSTANCE/TABLE=ROWS[:PROFILE]",
            description = {
                "A table whose rows are computed on read.",
                "Profiles: standard, short-series, many-fields, large-values, custom-keys, skewed, mapped, wide."
            })
    List<TableSpec> generatedTables = new ArrayList<>();

    @Option(
            names = "--discard",
            paramLabel = "INSTANCE/TABLE[:PROFILE]",
            description = "A table that counts and digests written rows without storing them.")
    List<TableSpec> discardingTables = new ArrayList<>();

    @Option(
            names = "--backlog",
            paramLabel = "INSTANCE/TABLE=SHARDS",
            description = "Also serves a generated table's rows from its stream.")
    Map<String, Integer> backlogs = new LinkedHashMap<>();

    @Option(
            names = "--role",
            paramLabel = "ARN=SUBJECT",
            description =
                    "A RAM role that STS, on the same port, grants to OIDC tokens with that subject (* for any). Repeatable.")
    Map<String, String> roles = new LinkedHashMap<>();

    @Option(
            names = "--role-key-lifetime",
            paramLabel = "DURATION",
            description = "Lifetime of a role's temporary credentials. Default: 1h.")
    Duration keyLifetime = Duration.ofHours(1);

    @Option(names = "--tls-keystore", paramLabel = "FILE", description = "A PKCS12 or JKS key store, to serve HTTPS.")
    @Nullable
    File keyStore;

    @Option(
            names = {"--tls-password", "--tls-keystore-password"},
            paramLabel = "PASSWORD",
            description = "The key store's password.")
    String keyStorePassword = "";

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    @Override
    public Integer call() throws IOException, GeneralSecurityException {
        if (accessKeys.isEmpty() || instances.isEmpty()) {
            throw new CommandLine.ParameterException(
                    spec.commandLine(), "At least one --access-key and one --instance are required");
        }
        try (Emulator emulator = createBuilder().start()) {
            emulator.getSts().setKeyLifetime(keyLifetime);
            roles.forEach(emulator.getSts()::trustSubject);
            spec.commandLine().getOut().println("listening on " + emulator.getEndpoint());
            Thread.currentThread().join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return 0;
    }

    private Emulator.Builder createBuilder() throws IOException, GeneralSecurityException {
        Emulator.Builder builder = Emulator.builder().bind(bindAddress).port(port);
        builder.configure(settingsBuilder -> SettingsParser.applySettings(
                settings, settingsBuilder.latency(latency).warmUp(warmUp).ratePerKey(ratePerKey)));
        accessKeys.forEach(key -> builder.accessKey(key.id(), key.secret()));
        instances.forEach(builder::instance);
        generatedTables.forEach(table -> builder.addGeneratedTable(
                table.path().instance(), table.path().table(), table.requireRowCount(), table.profile()));
        discardingTables.forEach(table ->
                builder.addDiscardingTable(table.path().instance(), table.path().table(), table.profile()));
        backlogs.forEach((table, shardCount) -> {
            TablePath path = TablePath.parse(table);
            builder.addBacklog(path.instance(), path.table(), shardCount);
        });
        if (keyStore != null) {
            char[] password = keyStorePassword.toCharArray();
            var keyManagers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keyManagers.init(KeyStore.getInstance(keyStore, password), password);
            builder.tls(keyManagers);
        }
        return builder;
    }
}
