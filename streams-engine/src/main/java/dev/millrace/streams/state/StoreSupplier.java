package dev.millrace.streams.state;

import dev.millrace.streams.processor.StateStore;

/** Makes the store of bytes that lies beneath a typed store, once for each task. */
public interface StoreSupplier<T extends StateStore> {
    /** The store's name. */
    String name();

    /** A new store. */
    T get();

    /** The kind of store, as metrics name it. */
    String metricsScope();
}
