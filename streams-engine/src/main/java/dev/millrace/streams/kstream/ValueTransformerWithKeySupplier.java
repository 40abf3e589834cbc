package dev.millrace.streams.kstream;

import dev.millrace.streams.processor.ConnectedStoreProvider;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes transformers, and may bring their stores. */
@FunctionalInterface
public interface ValueTransformerWithKeySupplier<
                K extends @Nullable Object, V extends @Nullable Object, VR extends @Nullable Object>
        extends ConnectedStoreProvider, Supplier<ValueTransformerWithKey<K, V, VR>> {
    /** A new transformer at each call. */
    @Override
    ValueTransformerWithKey<K, V, VR> get();
}
