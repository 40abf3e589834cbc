package dev.millrace.spring.query;

import dev.millrace.streams.errors.InvalidStateStoreException;
import dev.millrace.streams.state.QueryableStoreType;
import java.util.List;

/** Where stores are found: in the running engines, or in a test's drivers. */
public interface StoreSource {
    /**
     * How many partitions a store that is not global has, over all instances.
     *
     * @throws InvalidStateStoreException if it is worth trying again shortly
     */
    int partitions(String topology, String store);

    /**
     * A view of one partition. If that is on another instance, it or its reads throw {@link
     * InvalidStateStorePartitionException}.
     *
     * @param standby whether a standby's copy will do
     * @throws InvalidStateStoreException if it is worth trying again shortly
     */
    <T> T open(String topology, String store, QueryableStoreType<T> type, int partition, boolean standby);

    /** The {@code host:port} of the partition's owner, or of its standbys, as far as they are known. */
    default List<String> hosts(String topology, String store, int partition, boolean standby) {
        return List.of();
    }

    /** Whether a partition that is elsewhere is going to stay there. */
    default boolean isSettled(String topology) {
        return true;
    }
}
