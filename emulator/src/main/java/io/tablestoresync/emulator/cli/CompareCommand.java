package io.tablestoresync.emulator.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.alicloud.openservices.tablestore.SyncClient;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.tablestoresync.emulator.client.Comparison;
import io.tablestoresync.emulator.service.TablePath;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "compare", description = "Compares pairs of tables. Exits with 0 if all are equal and 1 otherwise.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CompareCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Mixin
    ClientOptions options;

    @Parameters(
            arity = "2..*",
            paramLabel = "SOURCE TARGET",
            hideParamSyntax = true,
            description = "Each is INSTANCE/TABLE. Repeatable.")
    List<TablePath> tables;

    @Override
    public Integer call() {
        checkArgument(tables.size() % 2 == 0, "missing target table for source %s", Iterables.getLast(tables));
        return options.withClients(clients -> {
            boolean allEqual = true;
            for (List<TablePath> pair : Lists.partition(tables, 2)) {
                Comparison result = compareTables(pair.get(0), pair.get(1), clients);
                printResult(result, pair.get(1));
                allEqual &= result.isEqual();
            }
            return allEqual ? 0 : 1;
        });
    }

    private static Comparison compareTables(TablePath source, TablePath target, Function<String, SyncClient> clients) {
        SyncClient sourceClient = clients.apply(source.instance());
        SyncClient targetClient = clients.apply(target.instance());
        var timeseriesClient = sourceClient.asTimeseriesClient();
        return timeseriesClient.listTimeseriesTable().getTimeseriesTableNames().contains(source.table())
                ? Comparison.of(timeseriesClient, source.table(), targetClient.asTimeseriesClient(), target.table())
                : Comparison.of(sourceClient, source.table(), targetClient, target.table());
    }

    private void printResult(Comparison result, TablePath target) {
        PrintWriter out = spec.commandLine().getOut();
        out.printf(
                "%s: %d rows, %d missing, %d different, %d extra, %d series with other metadata in %s%n",
                result.isEqual() ? "equal" : "NOT equal",
                result.sourceRowCount(),
                result.missing(),
                result.different(),
                result.extra(),
                result.differentSeries(),
                target);
        result.examples().forEach(out::println);
    }
}
