package dev.millrace.streams.processor.api;

import dev.millrace.streams.processor.ConnectedStoreProvider;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes a fixed-key processor for each task. */
@FunctionalInterface
public interface FixedKeyProcessorSupplier<
                KIn extends @Nullable Object, VIn extends @Nullable Object, VOut extends @Nullable Object>
        extends ConnectedStoreProvider, Supplier<FixedKeyProcessor<KIn, VIn, VOut>> {
    /** Returns a new processor at each call. */
    @Override
    FixedKeyProcessor<KIn, VIn, VOut> get();
}
