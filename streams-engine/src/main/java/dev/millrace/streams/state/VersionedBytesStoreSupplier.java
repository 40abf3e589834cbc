package dev.millrace.streams.state;

/** Supplies key-value stores that are each a {@link VersionedBytesStore}. */
public interface VersionedBytesStoreSupplier extends KeyValueBytesStoreSupplier {
    /** How long past versions are kept. */
    long historyRetentionMs();
}
