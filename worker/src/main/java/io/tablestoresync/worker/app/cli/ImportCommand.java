package io.tablestoresync.worker.app.cli;

import io.tablestoresync.worker.app.dataworks.Importer;
import io.tablestoresync.worker.app.manifest.InputFile;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = "Converts a DataWorks script or a DataX job to commented manifests.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  tablestore-sync import full.json > full.yaml",
            "  tablestore-sync import incremental.json \\",
            "    --schedule '0 * * * *' --time-zone Asia/Shanghai \\",
            "    --param 'startTime=$[yyyymmddhh24miss-70/24/60]' \\",
            "    --param 'endTime=$[yyyymmddhh24miss-10/24/60]'"
        })
@SuppressWarnings("NullAway.Init") // picocli injects the fields.
final class ImportCommand extends Subcommand {
    @Parameters(paramLabel = "SCRIPT", description = "The script's JSON file, or - for standard input.")
    String script;

    @Option(
            names = "--param",
            paramLabel = "NAME=EXPRESSION",
            // DataWorks shows a task's parameters on one line.
            split = "\\s+(?=[\\w.]+=)",
            hideParamSyntax = true,
            description =
                    "Value of $${NAME} or $NAME in the script: a literal or a DataWorks time expression. Repeatable.")
    Map<String, String> parameters = new LinkedHashMap<>();

    @Option(
            names = "--schedule",
            paramLabel = "CRON",
            description = "Generates a SyncSchedule with this cron expression.")
    @Nullable
    String schedule;

    @Option(
            names = "--time-zone",
            paramLabel = "ZONE",
            description =
                    "Time zone of the DataWorks workspace, such as Asia/Shanghai. Required for times without an offset.")
    @Nullable
    String timeZone;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "Name of the SyncJob or SyncSchedule. Default: derived from the file name.")
    @Nullable
    String name;

    @Option(
            names = "--allow-row-deletes",
            description = "Allows a multiVersion stream job to delete entire target rows, which the script never does.")
    boolean allowRowDeletes;

    @Override
    public Integer call() {
        var options = new Importer.Options(name, timeZone, schedule, parameters, allowRowDeletes);
        getOut().print(Importer.translate(InputFile.read(script, System.in), options));
        getOut().flush();
        return 0;
    }
}
