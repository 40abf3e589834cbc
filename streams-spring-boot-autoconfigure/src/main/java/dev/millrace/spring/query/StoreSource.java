package dev.millrace.spring.query;

import dev.millrace.spring.config.ConfiguredTopology;
import dev.millrace.streams.state.QueryableStoreType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where stores are found: in the running engines, or in a test's drivers. */
public interface StoreSource {
    /**
     * The partitions of a store that are here.
     *
     * @param elsewhere a sentence that says where the others are, or null if there are none
     */
    record Held<T>(List<T> partitions, @Nullable String elsewhere) {}

    /**
     * Opens a store for one read.
     *
     * @throws dev.millrace.streams.errors.InvalidStateStoreException if it is worth trying again shortly
     */
    <T> Held<T> open(ConfiguredTopology topology, String store, QueryableStoreType<T> type);
}
