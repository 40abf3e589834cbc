package dev.millrace.streams.internal.operator;

import dev.millrace.streams.internal.core.Step;
import org.jspecify.annotations.Nullable;

/** The recipe of a processor node. It is shared by all tasks, so what a task remembers lives in the step. */
@FunctionalInterface
public interface Operator<
        KIn extends @Nullable Object,
        VIn extends @Nullable Object,
        KOut extends @Nullable Object,
        VOut extends @Nullable Object> {
    /** Called once a task, after its stores are restored and its children are wired. */
    Step<KIn, VIn> wire(OperatorContext<KOut, VOut> context);
}
