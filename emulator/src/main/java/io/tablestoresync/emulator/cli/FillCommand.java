package io.tablestoresync.emulator.cli;

import com.alicloud.openservices.tablestore.SyncClient;
import io.tablestoresync.emulator.client.SampleData;
import io.tablestoresync.emulator.client.WideSampleData;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "fill", description = "Writes sample rows to tables, creating missing tables.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class FillCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Mixin
    ClientOptions options;

    @Option(names = "--seed", description = "Random seed of the rows. Default: 0.")
    long seed;

    @Parameters(arity = "1..*", paramLabel = "INSTANCE/TABLE=ROWS[:wide]")
    List<TableSpec> tables;

    @Override
    public Integer call() {
        return options.withClients(clients -> {
            tables.forEach(table -> fillTable(table, clients.apply(table.path().instance())));
            return 0;
        });
    }

    private void fillTable(TableSpec table, SyncClient client) {
        long rowCount = table.requireRowCount();
        switch (table.profile()) {
            case STANDARD ->
                SampleData.fillTable(client.asTimeseriesClient(), table.path().table(), rowCount, seed);
            case WIDE -> WideSampleData.fillTable(client, table.path().table(), rowCount, seed);
            default ->
                throw new IllegalArgumentException(
                        "only --generate and --discard support the profile " + table.profile());
        }
        spec.commandLine().getOut().println("wrote " + rowCount + " rows to " + table.path());
    }
}
