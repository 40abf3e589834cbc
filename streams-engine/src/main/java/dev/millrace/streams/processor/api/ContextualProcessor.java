package dev.millrace.streams.processor.api;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A processor that keeps its context. */
public abstract class ContextualProcessor<
                KIn extends @Nullable Object,
                VIn extends @Nullable Object,
                KOut extends @Nullable Object,
                VOut extends @Nullable Object>
        implements Processor<KIn, VIn, KOut, VOut> {
    private @Nullable ProcessorContext<KOut, VOut> context;

    /** For subclasses. */
    protected ContextualProcessor() {}

    @Override
    public void init(ProcessorContext<KOut, VOut> context) {
        this.context = context;
    }

    /** The context that {@link #init} was given. */
    protected final ProcessorContext<KOut, VOut> context() {
        return requireNonNull(context, "Call super.init(context) first.");
    }
}
