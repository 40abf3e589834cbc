package dev.millrace.streams.processor.api;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A fixed-key processor that keeps its context. */
public abstract class ContextualFixedKeyProcessor<
                KIn extends @Nullable Object, VIn extends @Nullable Object, VOut extends @Nullable Object>
        implements FixedKeyProcessor<KIn, VIn, VOut> {
    private @Nullable FixedKeyProcessorContext<KIn, VOut> context;

    /** For subclasses. */
    protected ContextualFixedKeyProcessor() {}

    @Override
    public void init(FixedKeyProcessorContext<KIn, VOut> context) {
        this.context = context;
    }

    /** The context that {@link #init} was given. */
    protected final FixedKeyProcessorContext<KIn, VOut> context() {
        return requireNonNull(context, "Call super.init(context) first.");
    }
}
