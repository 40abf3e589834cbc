package dev.millrace.streams.processor;

import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** State that belongs to one task. The engine opens, commits and closes it; a processor only reads and writes. */
public interface StateStore {
    /** Its name, unique in the topology. */
    String name();

    /** Opens the store, which registers {@code root} with the context so that it can be restored. */
    void init(StateStoreContext context, StateStore root);

    /** Makes all writes so far durable. The default of {@link #commit} calls it. */
    default void flush() {}

    /** Makes all writes so far durable. They reflect the changelog up to and including these offsets. */
    default void commit(Map<TopicPartition, Long> changelogOffsets) {
        flush();
    }

    /** Releases what the store holds. It may be called twice. */
    void close();

    /** Whether its data outlives the process. */
    boolean persistent();

    /** Whether it has been opened and not closed. */
    boolean isOpen();
}
