package dev.millrace.streams.state;

import dev.millrace.streams.processor.StateStore;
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

    /** A new store, not yet open. Each task calls this. */
    T build();

    /** The changelog's topic settings. */
    Map<String, String> logConfig();

    /** Whether there is a changelog. */
    boolean loggingEnabled();

    /** The store's name. */
    String name();
}
