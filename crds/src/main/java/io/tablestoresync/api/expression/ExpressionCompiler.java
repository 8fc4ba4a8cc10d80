package io.tablestoresync.api.expression;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelSourceLocation;
import dev.cel.common.CelValidationException;
import dev.cel.common.CelValidationResult;
import dev.cel.common.ast.CelMutableExpr;
import dev.cel.common.ast.CelMutableExprConverter;
import dev.cel.common.types.CelType;
import dev.cel.common.types.CelTypes;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import dev.cel.compiler.CelCompiler;
import dev.cel.compiler.CelCompilerFactory;
import dev.cel.extensions.CelExtensions;
import dev.cel.extensions.CelMathExtensions;
import dev.cel.extensions.CelStringExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelRuntimeFactory;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.api.spec.FieldType;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses and type-checks expressions. Results are cached, because a spec is resolved for each table and slot. */
final class ExpressionCompiler {
    private static final int MAX_NESTING_DEPTH = 32;
    private static final int MAX_ITERATIONS = 10_000;
    private static final int MAX_CACHED_CHARACTERS = 100_000;

    private static final CelOptions OPTIONS = CelOptions.current()
            .enablePrattParser(true)
            .enableHeterogeneousNumericComparisons(true)
            .maxParseRecursionDepth(MAX_NESTING_DEPTH)
            .comprehensionMaxIterations(MAX_ITERATIONS)
            .build();

    /** Excludes {@code format}, whose precision argument can allocate unbounded memory. */
    private static final CelStringExtensions STRINGS =
            CelExtensions.strings(EnumSet.complementOf(EnumSet.of(CelStringExtensions.Function.FORMAT)));

    private static final CelMathExtensions MATH = CelExtensions.math();

    private static final CelCompiler CHECKER = CelCompilerFactory.standardCelCompilerBuilder()
            .setOptions(OPTIONS)
            .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
            .addLibraries(STRINGS, MATH)
            .addVar(Column.MEASUREMENT.toString(), SimpleType.STRING)
            .addVar(Column.DATA_SOURCE.toString(), SimpleType.STRING)
            .addVar(Column.TIME.toString(), SimpleType.INT)
            .addVar(Column.getMapName(Role.TAG), MapType.create(SimpleType.STRING, SimpleType.STRING))
            .addVar(Column.getMapName(Role.KEY), MapType.create(SimpleType.STRING, SimpleType.DYN))
            .addVar(Column.getMapName(Role.FIELD), MapType.create(SimpleType.STRING, SimpleType.DYN))
            .build();

    private static final CelRuntime RUNTIME = CelRuntimeFactory.plannerRuntimeBuilder()
            .setOptions(OPTIONS)
            .addLibraries(STRINGS, MATH)
            .build();

    private record CacheKey(String text, Map<String, String> values) {}

    private static final Cache<CacheKey, Expression> CACHE = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(MAX_CACHED_CHARACTERS)
            .<CacheKey, Expression>weigher((key, expression) -> key.text().length())
            .build();

    private ExpressionCompiler() {}

    static Expression compile(String text, Map<String, String> values) {
        return CACHE.asMap().computeIfAbsent(new CacheKey(text, values), ExpressionCompiler::compile);
    }

    private static Expression compile(CacheKey key) {
        String text = key.text();
        CelAbstractSyntaxTree parsed = requireAst(text, CHECKER.parse(Placeholders.replaceWithIdentifiers(text)));
        CelValidationResult typed =
                CHECKER.check(substitutePlaceholders(text, parsed, new Placeholders(key.values(), true)));
        // Falls back to string placeholders, as required by tags.day >= ${bizdate}.
        CelValidationResult asText = typed.hasError()
                ? CHECKER.check(substitutePlaceholders(text, parsed, new Placeholders(key.values(), false)))
                : typed;
        CelAbstractSyntaxTree checked = requireAst(text, asText.hasError() ? typed : asText);
        ColumnAccessRewriter rewriter = ColumnAccessRewriter.rewrite(checked);
        try {
            CelRuntime.Program program = RUNTIME.createProgram(rewriter.ast());
            FieldType type = toFieldType(text, checked.getResultType());
            return new CelExpression(program, type, rewriter.accessesByVariable(), CostLimiter.CostModel.of(checked));
        } catch (CelEvaluationException e) {
            throw new InvalidExpressionException(text, -1, requireNonNull(e.getMessage()));
        }
    }

    private static CelAbstractSyntaxTree substitutePlaceholders(
            String text, CelAbstractSyntaxTree parsed, Placeholders placeholders) {
        CelMutableExpr root = CelMutableExprConverter.fromCelExpr(parsed.getExpr());
        Set<Long> regexNodeIds = new HashSet<>();
        AstWalker.walk(root, (node, loopVariables) -> {
            if (AstWalker.isCallTo(node, "matches")
                    && AstWalker.getOperands(node).size() == 2) {
                regexNodeIds.add(AstWalker.getOperands(node).get(1).id());
            }
            placeholders.substitute(node, regexNodeIds.contains(node.id()));
            if (regexNodeIds.contains(node.id())) {
                String regex = AstWalker.getStringLiteral(node);
                String problem =
                        regex == null ? "a regular expression must be a string literal" : RegexLimits.findError(regex);
                if (problem != null) {
                    int offset = parsed.getSource().getPositionsMap().getOrDefault(node.id(), -1);
                    throw new InvalidExpressionException(text, offset, problem);
                }
            }
            return true;
        });
        return CelAbstractSyntaxTree.newParsedAst(CelMutableExprConverter.fromMutableExpr(root), parsed.getSource());
    }

    private static CelAbstractSyntaxTree requireAst(String text, CelValidationResult result) {
        try {
            return result.getAst();
        } catch (CelValidationException e) {
            CelIssue issue = e.getErrors().get(0);
            CelSourceLocation location = issue.getSourceLocation();
            int offset = location.getLine() < 1 || location.getColumn() < 0
                    ? -1
                    : result.getSource().getLocationOffset(location).orElse(-1);
            String message =
                    issue.getMessage().replace(" (in container '')", "").replaceFirst(" \\(candidates: .*", "");
            if (message.startsWith("undeclared reference")) {
                message += "; the variables are measurement, dataSource, tags, time, key and fields,"
                        + " as in fields.load; for rounding, use math.round";
            }
            throw new InvalidExpressionException(text, offset, message);
        }
    }

    private static @Nullable FieldType toFieldType(String text, CelType type) {
        return switch (type.kind()) {
            case STRING -> FieldType.STRING;
            case INT, UINT -> FieldType.INTEGER;
            case DOUBLE -> FieldType.DOUBLE;
            case BOOL -> FieldType.BOOLEAN;
            case BYTES -> FieldType.BINARY;
            case DYN -> null;
            default ->
                throw new InvalidExpressionException(
                        text, -1, "result type %s is not a column type".formatted(CelTypes.format(type)));
        };
    }
}
