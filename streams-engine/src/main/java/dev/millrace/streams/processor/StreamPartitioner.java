package dev.millrace.streams.processor;

import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Chooses the partitions that a record is written to. It should keep no state, since tasks share it. */
@FunctionalInterface
public interface StreamPartitioner<K extends @Nullable Object, V extends @Nullable Object> {
    /** An empty optional hashes the key as usual, an empty set drops the record, and several partitions each get it. */
    Optional<Set<Integer>> partitions(String topic, K key, V value, int numPartitions);

    /** The same choice with the record's headers at hand. The engine calls this one. */
    default Optional<Set<Integer>> partitions(String topic, K key, V value, Headers headers, int numPartitions) {
        return partitions(topic, key, value, numPartitions);
    }
}
