package dev.millrace.streams.processor.api;

import org.jspecify.annotations.Nullable;

/** A supplier that a {@link ProcessorWrapper} has had in its hands. */
public interface WrappedProcessorSupplier<
                KIn extends @Nullable Object,
                VIn extends @Nullable Object,
                KOut extends @Nullable Object,
                VOut extends @Nullable Object>
        extends ProcessorSupplier<KIn, VIn, KOut, VOut> {}
