package dev.millrace.streams.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.state.VersionedRecordIterator;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks a versioned store for the versions of a key that were valid at some time in a span. */
public final class MultiVersionedKeyQuery<K, V> implements Query<VersionedRecordIterator<V>> {
    private final K key;
    private final @Nullable Instant from;
    private final @Nullable Instant to;
    private final ResultOrder order;

    private MultiVersionedKeyQuery(K key, @Nullable Instant from, @Nullable Instant to, ResultOrder order) {
        this.key = requireNonNull(key, "key");
        this.from = from;
        this.to = to;
        this.order = order;
    }

    /** Asks for all of this key's versions. */
    public static <K, V> MultiVersionedKeyQuery<K, V> withKey(K key) {
        return new MultiVersionedKeyQuery<>(key, null, null, ResultOrder.ANY);
    }

    /** Leaves out versions that had ended by this time. Null leaves that end open. */
    public MultiVersionedKeyQuery<K, V> fromTime(@Nullable Instant fromTime) {
        return new MultiVersionedKeyQuery<>(key, fromTime, to, order);
    }

    /** Leaves out versions that began after this time. Null leaves that end open. */
    public MultiVersionedKeyQuery<K, V> toTime(@Nullable Instant toTime) {
        return new MultiVersionedKeyQuery<>(key, from, toTime, order);
    }

    /** Lists the newest first. */
    public MultiVersionedKeyQuery<K, V> withDescendingTimestamps() {
        return new MultiVersionedKeyQuery<>(key, from, to, ResultOrder.DESCENDING);
    }

    /** Lists the oldest first. */
    public MultiVersionedKeyQuery<K, V> withAscendingTimestamps() {
        return new MultiVersionedKeyQuery<>(key, from, to, ResultOrder.ASCENDING);
    }

    /** The key. */
    public K key() {
        return key;
    }

    /** The span's start, if it has one. */
    public Optional<Instant> fromTime() {
        return Optional.ofNullable(from);
    }

    /** The span's end, if it has one. */
    public Optional<Instant> toTime() {
        return Optional.ofNullable(to);
    }

    /** The order by timestamp. */
    public ResultOrder resultOrder() {
        return order;
    }
}
