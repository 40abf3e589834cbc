package dev.millrace.streams.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.processor.api.ReadOnlyRecord;

/** Asks a key-value store with headers for all that it keeps of one key. */
public final class TimestampedKeyWithHeadersQuery<K, V> implements Query<ReadOnlyRecord<K, V>> {
    private final K key;
    private final boolean skipCache;

    private TimestampedKeyWithHeadersQuery(K key, boolean skipCache) {
        this.key = requireNonNull(key, "key");
        this.skipCache = skipCache;
    }

    /** Asks for this key. */
    public static <K, V> TimestampedKeyWithHeadersQuery<K, V> withKey(K key) {
        return new TimestampedKeyWithHeadersQuery<>(key, false);
    }

    /** Asks to pass over a cache. The built-in stores have one copy of a value, so their answer is the same. */
    public TimestampedKeyWithHeadersQuery<K, V> skipCache() {
        return new TimestampedKeyWithHeadersQuery<>(key, true);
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
