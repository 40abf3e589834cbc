package dev.millrace.streams.state;

import dev.millrace.streams.processor.StateStore;
import java.util.List;

/** Finds the partitions of a store that this instance runs now. */
@FunctionalInterface
public interface StateStoreProvider {
    /** The store's partitions, if they are of the type. The answer changes as tasks move, so ask for each query. */
    List<StateStore> stores(String name, QueryableStoreType<?> type);
}
