package dev.millrace.streams.state;

import dev.millrace.streams.processor.StateStore;
import java.util.Map;

/** Describes a store, and makes one for each task. */
public interface StoreBuilder<T extends StateStore> {
    /** Holds back a table's updates until the commit, which emits each key's last. */
    StoreBuilder<T> withCachingEnabled();

    /** Lets a table emit every update at once. This is the default. */
    StoreBuilder<T> withCachingDisabled();

    /** Backs the store with a changelog topic that has these settings. Logging is on by default. */
    StoreBuilder<T> withLoggingEnabled(Map<String, String> config);

    /** Keeps no changelog, so the store does not follow its task to another instance. */
    StoreBuilder<T> withLoggingDisabled();

    /** A new store, not yet opened. */
    T build();

    /** The settings of the changelog topic. */
    Map<String, String> logConfig();

    /** Whether the store has a changelog. */
    boolean loggingEnabled();

    /** The store's name. */
    String name();
}
