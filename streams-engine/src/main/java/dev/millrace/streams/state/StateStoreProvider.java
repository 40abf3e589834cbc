package dev.millrace.streams.state;

import dev.millrace.streams.errors.InvalidStateStoreException;
import dev.millrace.streams.processor.StateStore;
import java.util.List;

/** Finds the local partitions of a store, as they are at each call. */
@FunctionalInterface
public interface StateStoreProvider {
    /**
     * The partitions in order.
     *
     * @throws InvalidStateStoreException if there are none, one is restoring, or the type does not accept them
     */
    List<StateStore> stores(String storeName, QueryableStoreType<?> type);
}
