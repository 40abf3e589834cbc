package dev.millrace.streams.processor;

import dev.millrace.streams.state.StoreBuilder;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lets a processor's supplier bring the stores that the processor needs. */
public interface ConnectedStoreProvider {
    /** The stores to add to the topology and connect; null for none. */
    default @Nullable Set<StoreBuilder<?>> stores() {
        return null;
    }
}
