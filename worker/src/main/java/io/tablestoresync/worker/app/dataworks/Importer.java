package io.tablestoresync.worker.app.dataworks;

import static java.util.Objects.requireNonNull;

import com.google.common.io.Files;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.InvalidSpecException;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.spec.TimeRange;
import io.tablestoresync.worker.app.manifest.InputFile;
import io.tablestoresync.worker.app.manifest.ManifestException;
import io.tablestoresync.worker.app.manifest.ManifestFiles;
import io.tablestoresync.worker.app.manifest.Manifests;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Converts a DataWorks script or a DataX job to manifests. Each parameter is translated, reported or rejected. */
public final class Importer {
    static final String TIME_ZONE_HINT =
            "Add --time-zone with the time zone of the DataWorks workspace or the DataX host, such as Asia/Shanghai:"
                    + " an incorrect zone would shift the data";

    /** A DataWorks cron expression with seconds. One with weekdays does not match, because their numbering varies. */
    private static final Pattern CRON_WITH_SECONDS = Pattern.compile("^0+ +((?:\\S+ +){4})[?*]$");

    /**
     * Settings that the script does not contain.
     *
     * @param name of the SyncJob or SyncSchedule; null to derive it from the file name
     * @param schedule a cron expression, or null for a SyncJob
     * @param allowRowDeletes whether a multiVersion stream job may delete entire target rows
     */
    public record Options(
            @Nullable String name,
            @Nullable String timeZone,
            @Nullable String schedule,
            Map<String, String> parameters,
            boolean allowRowDeletes) {}

    private final InputFile file;
    private final Options options;
    private final ScriptVariables variables;

    private final ScriptNode root;
    private final ScriptSections sections;
    private final List<YamlBuilder> resources = new ArrayList<>();

    private Importer(InputFile file, Options options) {
        this.file = file;
        this.options = options;
        variables = new ScriptVariables(options.parameters());
        root = ScriptNode.createRoot(new ScriptFile(file), variables);
        sections = ScriptSections.of(root);
    }

    /** Returns validated YAML, or throws {@link ScriptException}. */
    public static String translate(InputFile script, Options options) {
        return new Importer(script, options).buildManifests();
    }

    private String buildManifests() {
        YamlBuilder spec = addJob();
        if (sections.stream() || options.schedule() != null) {
            spec.put("mode", sections.stream() ? Mode.INCREMENTAL : Mode.FULL);
        }
        YamlBuilder source = spec.addMapping("source");
        YamlBuilder target = spec.addMapping("target");
        var context = new ImportContext(sections, spec, source, target, options.allowRowDeletes());
        translateTables(context);
        YamlBuilder timing = spec.addSection();
        PluginTranslator.translate(context);
        new SettingsTranslator(sections, spec).translate();
        YamlBuilder gaps = timing.addSection();
        if (sections.stream()) {
            translateWindow(timing);
        }
        translateParameters(timing);
        root.rejectUnread();
        root.getIgnoredParameters().forEach((cause, names) -> spec.addComment(cause.formatComment(names)));
        try {
            RunRequest request =
                    new Manifests(ManifestFiles.parse(new InputFile("the result", toYaml()))).resolveRequest(null);
            if (sections.stream() && options.schedule() != null && WindowTranslator.hasGaps(request)) {
                gaps.addComment("On this schedule the script's windows leave gaps, whose changes it never copies."
                        + " In this manifest each run starts where the previous one ended.");
            }
        } catch (ManifestException | InvalidSpecException e) {
            throw new ScriptException("%s: the generated manifests are invalid: %s"
                    .formatted(file.name(), String.valueOf(e.getMessage()).replaceAll("the result:[0-9]+: ", "")));
        }
        return toYaml();
    }

    /** Adds the SyncJob or SyncSchedule, and returns its spec or template. */
    private YamlBuilder addJob() {
        String name = options.name() != null
                ? options.name()
                : InstanceRef.toResourceName(Files.getNameWithoutExtension(file.name()), "imported");
        YamlBuilder resource =
                YamlBuilder.createResource(options.schedule() == null ? "SyncJob" : "SyncSchedule", name);
        resources.add(resource);
        YamlBuilder spec = resource.addMapping("spec");
        if (options.schedule() != null) {
            if (options.timeZone() == null) {
                spec.addComment(
                        "The schedule is in UTC. DataWorks uses the time zone of its workspace: set it with --time-zone.");
            }
            String cron = options.schedule().strip();
            spec.put("schedule", CRON_WITH_SECONDS.matcher(cron).replaceFirst("$1*"));
        }
        if (options.timeZone() != null) {
            spec.put("timeZone", options.timeZone());
        }
        return options.schedule() == null ? spec : spec.addMapping("template");
    }

    private void translateTables(ImportContext context) {
        InstanceRef source = InstanceRef.of(sections.reader());
        InstanceRef target = InstanceRef.of(sections.writer());
        String sourceName = InstanceRef.toResourceName(source.label(), "source");
        String targetName = InstanceRef.toResourceName(target.label(), "target");
        // Inline credentials may differ even for the same instance.
        if (source.equals(target) && source.endpoint() == null) {
            targetName = sourceName;
        } else {
            targetName += targetName.equals(sourceName) ? "-target" : "";
            resources.add(0, target.buildDataSource(targetName));
        }
        resources.add(0, source.buildDataSource(sourceName));
        String sourceTable = sections.getSourceTable().getTemplate().strip();
        String targetTable =
                sections.writer().getRequired("table").getTemplate().strip();
        context.source().put("dataSource", sourceName).put("table", sourceTable);
        context.target().put("dataSource", targetName).put("table", targetTable);
    }

    private void translateWindow(YamlBuilder spec) {
        boolean dependsOnSlot = !variables.getTimeExpressions().isEmpty();
        TimeRange window = WindowTranslator.readWindow(sections.reader(), variables, options.timeZone() != null);
        if (options.schedule() == null) {
            spec.put("window", window);
        } else if (!ScriptVariables.containsReference(requireNonNull(window.to()))) {
            spec.addComment("The script's window ends at a fixed time, which would exclude later changes."
                    + " In this manifest each run continues to the current time.");
            spec.put("window", new TimeRange(window.from(), null)).put("initialCopy", false);
        } else if (dependsOnSlot) {
            spec.put("window", window).put("initialCopy", false);
        } else {
            spec.put("window", window);
            spec.addComment("The first run makes a full copy, so that no change since the script's last run is missed."
                    + " To continue from a slot instead, set this to false and spec.startAt to the slot.");
            spec.put("initialCopy", true);
        }
    }

    private void translateParameters(YamlBuilder spec) {
        if (!variables.getTimeExpressions().isEmpty() && options.timeZone() == null) {
            String name = variables.getTimeExpressions().keySet().iterator().next();
            throw new ScriptException("--param %s has a time expression. %s".formatted(name, TIME_ZONE_HINT));
        }
        variables.getTimeExpressions().forEach(spec.addMapping("parameters")::put);
        if (!variables.getUnusedNames().isEmpty()) {
            spec.addComment("Omitted because the script does not reference them: --param %s."
                    .formatted(String.join(", ", variables.getUnusedNames())));
        }
    }

    private String toYaml() {
        return resources.stream().map(YamlBuilder::toYaml).collect(Collectors.joining("---\n"));
    }
}
