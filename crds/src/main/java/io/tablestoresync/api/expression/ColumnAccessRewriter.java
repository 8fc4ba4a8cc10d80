package io.tablestoresync.api.expression;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import dev.cel.common.ast.CelMutableExpr;
import dev.cel.common.ast.CelMutableExprConverter;
import dev.cel.common.ast.CelReference;
import io.tablestoresync.api.spec.FieldMapping.Role;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Rewrites each column access in an AST to a variable, so that only the accessed values are decoded. */
record ColumnAccessRewriter(CelAbstractSyntaxTree ast, Map<String, ColumnAccess> accessesByVariable) {
    static ColumnAccessRewriter rewrite(CelAbstractSyntaxTree checked) {
        Map<String, ColumnAccess> accessesByVariable = new LinkedHashMap<>();
        CelMutableExpr root = CelMutableExprConverter.fromCelExpr(checked.getExpr());
        Map<Long, CelReference> references = new HashMap<>(checked.getReferenceMap());
        Comparisons comparisons = new Comparisons();
        Map<Column, Set<Class<?>>> typesByColumn = new HashMap<>();
        AstWalker.walk(root, (node, loopVariables) -> {
            comparisons.visit(node);
            ColumnAccess access = findAccess(node, loopVariables);
            if (access instanceof ColumnAccess.Value value
                    && !comparisons.getLiteralTypes(node).isEmpty()) {
                // Shared by all comparisons of a column, so that x == 1 || x == "1" accepts both types.
                Set<Class<?>> types = typesByColumn.computeIfAbsent(value.column(), column -> new HashSet<>());
                types.addAll(comparisons.getLiteralTypes(node));
                access = new ColumnAccess.Value(value.column(), types);
            }
            if (access != null) {
                String variable = "#" + accessesByVariable.size();
                accessesByVariable.put(variable, access);
                node.setIdent(CelMutableExpr.CelMutableIdent.create(variable));
                references.put(
                        node.id(), CelReference.newBuilder().setName(variable).build());
            }
            return access == null;
        });
        var ast = CelAbstractSyntaxTree.newCheckedAst(
                CelMutableExprConverter.fromMutableExpr(root), checked.getSource(), references, checked.getTypeMap());
        return new ColumnAccessRewriter(ast, accessesByVariable);
    }

    private static @Nullable ColumnAccess findAccess(CelMutableExpr node, Set<String> loopVariables) {
        if (node.getKind() == Kind.SELECT) {
            Column column = findColumn(node.select().operand(), node.select().field(), loopVariables);
            if (column == null) {
                return null;
            }
            return node.select().testOnly() ? new ColumnAccess.Presence(column, true) : new ColumnAccess.Value(column);
        }
        if (AstWalker.isCallTo(node, "_[_]")) {
            List<CelMutableExpr> operands = node.call().args();
            Column column = findColumn(operands.get(0), AstWalker.getStringLiteral(operands.get(1)), loopVariables);
            return column == null ? null : new ColumnAccess.Value(column);
        }
        if (AstWalker.isCallTo(node, "@in")) {
            List<CelMutableExpr> operands = node.call().args();
            Column column = findColumn(operands.get(1), AstWalker.getStringLiteral(operands.get(0)), loopVariables);
            return column == null ? null : new ColumnAccess.Presence(column, false);
        }
        for (Column column : Column.POINT_COLUMNS) {
            if (isVariable(node, column.toString(), loopVariables)) {
                return new ColumnAccess.Value(column);
            }
        }
        Role mapRole = findMapRole(node, loopVariables);
        return mapRole == null ? null : new ColumnAccess.All(mapRole);
    }

    private static @Nullable Column findColumn(CelMutableExpr map, @Nullable String name, Set<String> loopVariables) {
        Role role = findMapRole(map, loopVariables);
        return role == null || name == null ? null : new Column(role, name);
    }

    private static @Nullable Role findMapRole(CelMutableExpr node, Set<String> loopVariables) {
        return Arrays.stream(Role.values())
                .filter(role -> isVariable(node, Column.getMapName(role), loopVariables))
                .findAny()
                .orElse(null);
    }

    private static boolean isVariable(CelMutableExpr node, String variable, Set<String> loopVariables) {
        return node.getKind() == Kind.IDENT
                && (node.ident().name().equals("." + variable)
                        || (node.ident().name().equals(variable) && !loopVariables.contains(variable)));
    }
}
