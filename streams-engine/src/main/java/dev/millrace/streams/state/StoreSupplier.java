package dev.millrace.streams.state;

import dev.millrace.streams.processor.StateStore;

/** Says where a store keeps its bytes. {@link Stores} makes them. */
public interface StoreSupplier<T extends StateStore> {
    /** The store's name. */
    String name();

    /** A new store of bytes, not yet open. */
    T get();

    /** The kind of storage, such as {@code rocksdb}. */
    String metricsScope();
}
