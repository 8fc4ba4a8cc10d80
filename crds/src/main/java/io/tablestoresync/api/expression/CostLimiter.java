package io.tablestoresync.api.expression;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelMutableExpr;
import dev.cel.common.ast.CelMutableExprConverter;
import dev.cel.common.values.CelByteString;
import dev.cel.runtime.CelEvaluationListener;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sums the sizes of all intermediate values of one evaluation, and aborts it above {@link #MAX_COST}. */
@SuppressWarnings("Immutable") // One instance per evaluation.
final class CostLimiter implements CelEvaluationListener {
    static final long MAX_COST = 16 << 20;
    private static final int ELEMENT_COST = 16;

    /**
     * The cost model of an expression.
     *
     * @param receivers maps the node id of an argument that a call may repeat for each element of its receiver to the
     *     receiver's node id
     */
    record CostModel(Map<Long, Long> receivers) {
        /** Null if the expression has no loop and cannot produce a value larger than its input. */
        static @Nullable CostModel of(CelAbstractSyntaxTree checked) {
            Map<Long, Long> receivers = new HashMap<>();
            List<CelMutableExpr> growingNodes = new ArrayList<>();
            AstWalker.walk(CelMutableExprConverter.fromCelExpr(checked.getExpr()), (node, loopVariables) -> {
                boolean multiplies = AstWalker.isCallTo(node, "replace", "split", "join");
                if (multiplies) {
                    List<CelMutableExpr> operands = AstWalker.getOperands(node);
                    int repeatedIndex = AstWalker.isCallTo(node, "replace") ? 2 : Math.min(1, operands.size() - 1);
                    receivers.put(
                            operands.get(repeatedIndex).id(), operands.get(0).id());
                }
                boolean isLoop = node.getKind() == CelExpr.ExprKind.Kind.COMPREHENSION;
                if (multiplies || isLoop || AstWalker.isCallTo(node, "_+_", "strings.quote")) {
                    growingNodes.add(node);
                }
                return true;
            });
            return growingNodes.isEmpty() ? null : new CostModel(receivers);
        }
    }

    private final CostModel costModel;
    private final Map<Long, Long> receiverSizes = new HashMap<>();
    private long cost;

    CostLimiter(CostModel costModel) {
        this.costModel = costModel;
    }

    @Override
    public void callback(CelExpr node, Object value) {
        long size = getSize(value);
        cost += size;
        if (!costModel.receivers().isEmpty()) {
            Long receiver = costModel.receivers().get(node.id());
            if (receiver != null) {
                // Charged before the call allocates the memory.
                cost += receiverSizes.getOrDefault(receiver, 0L) * Math.max(size, size == 0 ? ELEMENT_COST : 1);
            }
            receiverSizes.put(node.id(), value instanceof Collection<?> items ? (long) items.size() : size);
        }
        if (isExceeded()) {
            throw new IllegalStateException("evaluation cost limit exceeded");
        }
    }

    boolean isExceeded() {
        return cost > MAX_COST;
    }

    static long getSize(@Nullable Object value) {
        if (value instanceof String text) {
            return text.length();
        }
        if (value instanceof CelByteString bytes) {
            return bytes.size();
        }
        if (value instanceof Collection<?> items) {
            return items.stream()
                    .mapToLong(item -> ELEMENT_COST + getSize(item))
                    .sum();
        }
        return value instanceof Map<?, ?> map ? getSize(map.keySet()) + getSize(map.values()) : 1;
    }
}
