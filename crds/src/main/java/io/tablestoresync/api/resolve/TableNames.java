package io.tablestoresync.api.resolve;

import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.spec.FieldMapping;
import io.tablestoresync.api.spec.SyncJobSpec;
import io.tablestoresync.api.spec.TablePatterns;
import io.tablestoresync.api.spec.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Selects source tables by name, and maps them to target names. The target names are not validated. */
public final class TableNames {
    public static final int MAX_TABLES = 1000;

    /** The table name used before tables are selected. Input to {@link CopyHash}. */
    static final String PLACEHOLDER_TABLE = "TABLE";

    /** A status message must fit in a pod's termination message. */
    private static final int MAX_LISTED_PATTERNS = 5;

    private static final Pattern PATTERN = Pattern.compile("[\\w*?]{1,255}");

    private final SyncJobSpec spec;
    private final ParameterScope scope;
    private final List<String> include;
    private final List<String> exclude;
    private final List<RenameRule> renameRules = new ArrayList<>();

    /** {@code scope} must define the source's {@code instance} and {@code dataSource}. */
    TableNames(SyncJobSpec spec, ParameterScope scope, boolean scheduled) {
        this.spec = spec;
        this.scope = scope;
        TablePatterns tables = spec.source().tables();
        String field = "spec.source.tables.include";
        include = tables == null
                ? List.of()
                : resolvePatterns(field, SpecAssert.requireSet(field, tables.include()), scheduled);
        SpecAssert.require(field, tables == null || !include.isEmpty(), "needs a pattern, such as \"*\"");
        exclude = tables == null || tables.exclude() == null
                ? List.of()
                : resolvePatterns("spec.source.tables.exclude", tables.exclude(), scheduled);
        List<Target.Rename> renames = getRenames(spec);
        SpecAssert.requireMaxSize("spec.target.rename", renames, Target.MAX_RENAMES);
        SpecAssert.require(
                "spec.target.rename",
                renames.isEmpty() || (getTargetTemplate() + spec.target().changeLog()).contains("${table}"),
                "changes ${table}, which target.table does not use");
        for (int index = 0; index < renames.size(); index++) {
            String item = "spec.target.rename[" + index + "]";
            renameRules.add(RenameRule.of(item, SpecAssert.requireSet(item, renames.get(index)), scope));
        }
    }

    public boolean isSelected(String table) {
        return Glob.matchesAny(include, table) && !Glob.matchesAny(exclude, table);
    }

    public boolean hasWildcards() {
        return include.stream().anyMatch(TableNames::hasWildcard);
    }

    /** The patterns of {@code include} that have no wildcard and are not excluded. */
    public List<String> getLiteralNames() {
        return include.stream()
                .filter(pattern -> !hasWildcard(pattern) && isSelected(pattern))
                .distinct()
                .toList();
    }

    /** One sentence for each of {@code include} and {@code exclude} that has patterns matching none of {@code tables}. */
    public List<String> describeUnmatchedPatterns(Collection<String> tables) {
        return Stream.concat(
                        describeUnmatched("include", include, tables), describeUnmatched("exclude", exclude, tables))
                .toList();
    }

    private static Stream<String> describeUnmatched(String field, List<String> patterns, Collection<String> tables) {
        List<String> unmatched = Glob.findUnmatched(patterns, tables);
        if (unmatched.isEmpty()) {
            return Stream.empty();
        }
        int listedCount = Math.min(unmatched.size(), MAX_LISTED_PATTERNS);
        String listed = String.join("', '", unmatched.subList(0, listedCount));
        String omitted =
                listedCount == unmatched.size() ? "" : " and %d more".formatted(unmatched.size() - listedCount);
        return Stream.of("No table matches source.tables.%s: '%s'%s.".formatted(field, listed, omitted));
    }

    public String getTargetName(String table) {
        return formatTargetName(applyRenames(table));
    }

    public @Nullable String getChangeLogName(String table) {
        return formatChangeLogName(applyRenames(table));
    }

    /** Whether a table whose name differs in one character, such as the next of a series, maps to the same target. */
    public boolean mayShareTarget(String table) {
        String target = getTargetName(table);
        return IntStream.range(0, table.length())
                        .mapToObj(index -> table.substring(0, index)
                                + getAdjacentCharacter(table.charAt(index))
                                + table.substring(index + 1))
                        .anyMatch(other -> getTargetName(other).equals(target) && isSelected(other))
                || (!getTargetTemplate().contains("${table}")
                        && include.stream().anyMatch(pattern -> !pattern.equals(table)));
    }

    String formatTargetName(String renamed) {
        return scope.withValue("table", renamed).substitute("spec.target.table", getTargetTemplate());
    }

    @Nullable
    String formatChangeLogName(String renamed) {
        String configured = spec.target().changeLog();
        return configured == null
                ? null
                : scope.withValue("table", renamed).substitute("spec.target.changeLog", configured);
    }

    String applyRenames(String table) {
        String name = table;
        for (RenameRule rule : renameRules) {
            name = RenameRule.isTooLong(name) ? name : rule.apply(name);
        }
        return name;
    }

    /** The {@link CopyHash} input that resolving the placeholder table omits. It must never change. */
    static List<String> getHashInput(SyncJobSpec spec) {
        TablePatterns tables = spec.source().tables();
        List<String> lines = new ArrayList<>();
        if (tables != null) {
            lines.add("include " + tables.include().stream().sorted().toList());
            List<String> exclude = requireNonNullElse(tables.exclude(), List.of());
            lines.add("exclude " + exclude.stream().sorted().toList());
            lines.add("names " + requireNonNullElse(spec.target().table(), "${table}") + " "
                    + spec.target().changeLog());
            getRenames(spec).forEach(rename -> lines.add("rename " + rename.from() + " " + rename.to()));
            requireNonNullElse(spec.fields(), List.<FieldMapping>of())
                    .forEach(field -> lines.add("field "
                            + Arrays.asList(
                                    field.tables(),
                                    field.name(),
                                    field.sourceField(),
                                    field.value(),
                                    field.expression(),
                                    field.type(),
                                    field.role())));
        }
        return lines;
    }

    private String getTargetTemplate() {
        return requireNonNullElse(spec.target().table(), "${table}");
    }

    private static List<Target.Rename> getRenames(SyncJobSpec spec) {
        return requireNonNullElse(spec.target().rename(), List.of());
    }

    private static boolean hasWildcard(String pattern) {
        return pattern.contains("*") || pattern.contains("?");
    }

    private static char getAdjacentCharacter(char character) {
        return (char) ("9zZ".indexOf(character) >= 0 ? character - 1 : character + 1);
    }

    private List<String> resolvePatterns(String field, List<String> configured, boolean scheduled) {
        SpecAssert.requireMaxSize(field, configured, TablePatterns.MAX_PATTERNS);
        List<String> patterns = new ArrayList<>();
        for (String template : configured) {
            String item = field + "[" + patterns.size() + "]";
            String pattern = scope.substitute(item, template);
            SpecAssert.require(
                    item,
                    !scheduled || !scope.isTimeDependent(template),
                    "a schedule uses the same tables in every slot, so a pattern cannot contain a"
                            + " time expression; use * or source.table");
            if (!PATTERN.matcher(pattern).matches()) {
                String expected = "letters, digits and _, with * for any text and ? for one character";
                throw new InvalidSpecException(item, "'%s' is not a pattern: %s".formatted(pattern, expected));
            }
            patterns.add(pattern);
        }
        return patterns;
    }
}
