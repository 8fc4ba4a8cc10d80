package io.tablestoresync.api.expression;

import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import dev.cel.common.ast.CelMutableExpr;
import dev.cel.common.ast.CelMutableExpr.CelMutableComprehension;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Traverses and inspects the AST of an expression. */
final class AstWalker {
    interface Visitor {
        /** {@code loopVariables} shadow the row variables. Returns whether to visit the children of {@code node}. */
        boolean visit(CelMutableExpr node, Set<String> loopVariables);
    }

    private AstWalker() {}

    static void walk(CelMutableExpr root, Visitor visitor) {
        walk(root, Set.of(), visitor);
    }

    /** The receiver, if any, followed by the arguments. */
    static List<CelMutableExpr> getOperands(CelMutableExpr call) {
        return Stream.concat(call.call().target().stream(), call.call().args().stream())
                .toList();
    }

    static boolean isCallTo(CelMutableExpr node, String... functions) {
        return node.getKind() == Kind.CALL
                && List.of(functions).contains(node.call().function());
    }

    /** Null unless the node is a string literal. */
    static @Nullable String getStringLiteral(CelMutableExpr node) {
        return node.getKind() == Kind.CONSTANT && node.constant().getKind() == CelConstant.Kind.STRING_VALUE
                ? node.constant().stringValue()
                : null;
    }

    private static void walk(CelMutableExpr node, Set<String> loopVariables, Visitor visitor) {
        if (!visitor.visit(node, loopVariables)) {
            return;
        }
        switch (node.getKind()) {
            case SELECT -> walk(node.select().operand(), loopVariables, visitor);
            case CALL -> getOperands(node).forEach(operand -> walk(operand, loopVariables, visitor));
            case LIST -> node.list().elements().forEach(element -> walk(element, loopVariables, visitor));
            case MAP ->
                node.map().entries().stream()
                        .flatMap(entry -> Stream.of(entry.key(), entry.value()))
                        .forEach(part -> walk(part, loopVariables, visitor));
            case STRUCT -> node.struct().entries().forEach(entry -> walk(entry.value(), loopVariables, visitor));
            case COMPREHENSION -> {
                CelMutableComprehension loop = node.comprehension();
                Set<String> inLoop = new HashSet<>(loopVariables);
                inLoop.add(loop.iterVar());
                Stream.of(loop.iterRange(), loop.accuInit(), loop.result())
                        .forEach(part -> walk(part, loopVariables, visitor));
                Stream.of(loop.loopCondition(), loop.loopStep()).forEach(part -> walk(part, inLoop, visitor));
            }
            default -> {}
        }
    }
}
