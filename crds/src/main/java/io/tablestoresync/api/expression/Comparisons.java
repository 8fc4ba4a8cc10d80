package io.tablestoresync.api.expression;

import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import dev.cel.common.ast.CelMutableExpr;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Collects the types of the literals that each operand of {@code ==}, {@code !=} or {@code in} is compared with. */
final class Comparisons {
    private final Map<Long, Set<Class<?>>> typesByNodeId = new HashMap<>();

    void visit(CelMutableExpr node) {
        if (AstWalker.isCallTo(node, "_==_", "_!=_")) {
            List<CelMutableExpr> operands = node.call().args();
            addLiterals(operands.get(0), List.of(operands.get(1)));
            addLiterals(operands.get(1), List.of(operands.get(0)));
        } else if (AstWalker.isCallTo(node, "@in") && node.call().args().get(1).getKind() == Kind.LIST) {
            addLiterals(
                    node.call().args().get(0), node.call().args().get(1).list().elements());
        }
    }

    /** Empty unless the parent of {@code node} has been visited and compares it with literals only. */
    Set<Class<?>> getLiteralTypes(CelMutableExpr node) {
        return typesByNodeId.getOrDefault(node.id(), Set.of());
    }

    private void addLiterals(CelMutableExpr operand, List<CelMutableExpr> others) {
        if (others.stream().allMatch(other -> other.getKind() == Kind.CONSTANT)) {
            Set<Class<?>> types = new HashSet<>();
            others.forEach(other -> types.addAll(getComparableTypes(other.constant())));
            typesByNodeId.put(operand.id(), types);
        }
    }

    /** The classes of the {@link Row} values that can equal {@code literal}. */
    private static Set<Class<?>> getComparableTypes(CelConstant literal) {
        return switch (literal.getKind()) {
            case STRING_VALUE -> Set.of(String.class);
            case INT64_VALUE, UINT64_VALUE, DOUBLE_VALUE -> Set.of(Long.class, Double.class);
            case BOOLEAN_VALUE -> Set.of(Boolean.class);
            case BYTES_VALUE -> Set.of(byte[].class);
            default -> Set.of();
        };
    }
}
