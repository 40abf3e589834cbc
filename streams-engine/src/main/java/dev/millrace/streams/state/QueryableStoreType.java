package dev.millrace.streams.state;

import dev.millrace.streams.processor.StateStore;

/** A kind of view over the local partitions of a store. */
public interface QueryableStoreType<T> {
    /** Whether the view can read this store. */
    boolean accepts(StateStore store);

    /** Makes the view. */
    T create(StateStoreProvider provider, String storeName);
}
