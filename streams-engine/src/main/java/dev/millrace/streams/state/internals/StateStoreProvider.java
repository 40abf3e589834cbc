package dev.millrace.streams.state.internals;

import dev.millrace.streams.errors.InvalidStateStoreException;
import dev.millrace.streams.state.QueryableStoreType;
import java.util.List;
import org.apache.kafka.common.IsolationLevel;

/** Finds the local partitions of a store, as they are at each call. A {@link QueryableStoreType} builds its view on it. */
public interface StateStoreProvider {
    /**
     * The partitions in order, each cast to the type's view.
     *
     * @throws InvalidStateStoreException if there are none, one is restoring, or the type does not accept them
     */
    <T> List<T> stores(String storeName, QueryableStoreType<T> queryableStoreType);

    /** The level of a query that names none. */
    default IsolationLevel defaultIsolationLevel() {
        return IsolationLevel.READ_UNCOMMITTED;
    }
}
