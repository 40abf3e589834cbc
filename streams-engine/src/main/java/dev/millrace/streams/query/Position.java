package dev.millrace.streams.query;

import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** How far a store has come: the highest offset that it reflects, for each input partition. Any thread may use it. */
public class Position {
    private final Map<String, Map<Integer, Long>> offsets = new ConcurrentHashMap<>();

    private Position() {}

    /** A new position with no offsets. */
    public static Position emptyPosition() {
        return new Position();
    }

    /** A new position with these offsets, by topic and partition. */
    public static Position fromMap(@Nullable Map<String, ? extends Map<Integer, Long>> map) {
        Position position = new Position();
        if (map != null) {
            map.forEach((topic, partitions) -> position.offsets.put(topic, new ConcurrentHashMap<>(partitions)));
        }
        return position;
    }

    /** Raises this position to the offset, unless it is already higher, and returns it. */
    public Position withComponent(String topic, int partition, long offset) {
        offsets.computeIfAbsent(topic, name -> new ConcurrentHashMap<>()).merge(partition, offset, Math::max);
        return this;
    }

    /** A copy that changes independently. */
    public Position copy() {
        return fromMap(offsets);
    }

    /** Raises this position to every offset of the other, and returns it. */
    public Position merge(@Nullable Position other) {
        if (other != null) {
            other.offsets.forEach((topic, partitions) ->
                    partitions.forEach((partition, offset) -> withComponent(topic, partition, offset)));
        }
        return this;
    }

    /** The topics that have an offset. */
    public Set<String> getTopics() {
        return Collections.unmodifiableSet(offsets.keySet());
    }

    /** A topic's offsets by partition. */
    public Map<Integer, Long> getPartitionPositions(String topic) {
        return Collections.unmodifiableMap(offsets.getOrDefault(topic, Map.of()));
    }

    /** Whether there is no offset. */
    public boolean isEmpty() {
        return offsets.isEmpty();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Position that && offsets.equals(that.offsets);
    }

    /** Always throws, since a position changes and so is no fit key. */
    @Override
    public int hashCode() {
        throw new UnsupportedOperationException("A position changes, so it cannot be hashed. Use its text as the key.");
    }

    @Override
    public String toString() {
        return "Position{position=" + offsets + "}";
    }
}
