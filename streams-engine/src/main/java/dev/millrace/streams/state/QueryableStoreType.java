package dev.millrace.streams.state;

import dev.millrace.streams.processor.StateStore;

/** A kind of store that can be queried, and the view through which that is done. See {@link QueryableStoreTypes}. */
public interface QueryableStoreType<T> {
    /** Whether the store is of this kind. */
    boolean accepts(StateStore stateStore);

    /** A view over all local partitions of the store. */
    T create(StateStoreProvider storeProvider, String storeName);
}
