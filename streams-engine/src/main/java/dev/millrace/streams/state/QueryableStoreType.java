package dev.millrace.streams.state;

import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.internals.StateStoreProvider;

/** A kind of view over the local partitions of a store. */
public interface QueryableStoreType<T> {
    /** Whether the view can read this store. */
    boolean accepts(StateStore store);

    /** Makes the view. It should ask the provider at each query, since partitions come and go. */
    T create(StateStoreProvider provider, String storeName);
}
