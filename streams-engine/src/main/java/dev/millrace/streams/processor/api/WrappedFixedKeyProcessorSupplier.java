package dev.millrace.streams.processor.api;

import org.jspecify.annotations.Nullable;

/** A supplier of fixed-key processors that a {@link ProcessorWrapper} has had in its hands. */
public interface WrappedFixedKeyProcessorSupplier<
                KIn extends @Nullable Object, VIn extends @Nullable Object, VOut extends @Nullable Object>
        extends FixedKeyProcessorSupplier<KIn, VIn, VOut> {}
