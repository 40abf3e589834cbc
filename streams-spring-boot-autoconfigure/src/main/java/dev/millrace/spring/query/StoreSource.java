package dev.millrace.spring.query;

import dev.millrace.spring.config.ConfiguredTopology;
import dev.millrace.streams.state.QueryableStoreType;
import java.util.List;

/** Where stores are found: in the running engines, or in a test's drivers. */
public interface StoreSource {
    /**
     * A view of each of the store's partitions. One that is on another instance throws {@link
     * InvalidStateStorePartitionException} when it is read.
     *
     * @throws InvalidStateStoreException if it is worth trying again shortly
     */
    <T> List<T> open(ConfiguredTopology topology, String store, QueryableStoreType<T> type);

    /**
     * A sentence that says where the store's other partitions are.
     *
     * @throws InvalidStateStoreException if they may be about to come here
     */
    default String whereabouts(ConfiguredTopology topology, String store) {
        return "Ask the other instances.";
    }
}
