package dev.millrace.streams.state;

import dev.millrace.streams.processor.StateStore;
import java.time.Duration;
import java.util.Map;

/** Describes a store to a topology. Logging is on and caching is off, until set otherwise. */
public interface StoreBuilder<T extends StateStore> {
    /** Lets a table's updates to one key be merged between commits. Every store has a memory tier either way. */
    StoreBuilder<T> withCachingEnabled();

    /** Makes a table emit every update. */
    StoreBuilder<T> withCachingDisabled();

    /** Keeps a changelog, which is created with these topic settings. */
    StoreBuilder<T> withLoggingEnabled(Map<String, String> config);

    /** Keeps no changelog, so the state cannot move to another instance or outlive its disk. */
    StoreBuilder<T> withLoggingDisabled();

    /**
     * Deletes each key once stream time is this far past its last write. A store that keeps timestamps takes the one that
     * the value was given as the time of the write, and a plain store the stream time.
     *
     * @throws IllegalArgumentException if it is under a millisecond, or the store is not a built-in key-value store
     */
    default StoreBuilder<T> withTimeToLive(Duration timeToLive) {
        throw new IllegalArgumentException(
                "The store \"%s\" comes from a builder of your own, so it cannot have a time to live. Use a builder from Stores, or delete old keys in a punctuator."
                        .formatted(name()));
    }

    /** A new store, not yet open. Each task calls this. */
    T build();

    /** The changelog's topic settings. */
    Map<String, String> logConfig();

    /** Whether there is a changelog. */
    boolean loggingEnabled();

    /** The store's name. */
    String name();
}
