package dev.millrace.streams.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.state.ValueAndTimestamp;

/** Asks a timestamped key-value store for one key's value and timestamp. */
public final class TimestampedKeyQuery<K, V> implements Query<ValueAndTimestamp<V>> {
    private final K key;
    private final boolean skipCache;

    private TimestampedKeyQuery(K key, boolean skipCache) {
        this.key = requireNonNull(key, "key");
        this.skipCache = skipCache;
    }

    /** Asks for this key. */
    public static <K, V> TimestampedKeyQuery<K, V> withKey(K key) {
        return new TimestampedKeyQuery<>(key, false);
    }

    /** Asks to pass over a cache. The built-in stores have one copy of a value, so their answer is the same. */
    public TimestampedKeyQuery<K, V> skipCache() {
        return new TimestampedKeyQuery<>(key, true);
    }

    /** The key. */
    public K key() {
        return key;
    }

    /** Whether {@link #skipCache} was called. */
    public boolean isSkipCache() {
        return skipCache;
    }
}
