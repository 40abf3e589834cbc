package dev.millrace.streams.query;

import static java.util.Objects.requireNonNull;

/** Asks a key-value store for one key's value. */
public final class KeyQuery<K, V> implements Query<V> {
    private final K key;
    private final boolean skipCache;

    private KeyQuery(K key, boolean skipCache) {
        this.key = requireNonNull(key, "key");
        this.skipCache = skipCache;
    }

    /** Asks for this key. */
    public static <K, V> KeyQuery<K, V> withKey(K key) {
        return new KeyQuery<>(key, false);
    }

    /** Asks to pass over a cache. The built-in stores have one copy of a value, so their answer is the same. */
    public KeyQuery<K, V> skipCache() {
        return new KeyQuery<>(key, true);
    }

    /** The key. */
    public K getKey() {
        return key;
    }

    /** Whether {@link #skipCache} was called. */
    public boolean isSkipCache() {
        return skipCache;
    }
}
