package dev.millrace.streams.state;

import dev.millrace.streams.processor.StateStore;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/**
 * A key-value store that keeps each key's past values for a history retention, counted back from the highest timestamp
 * that it has seen. Writes older than that are refused.
 */
public interface VersionedKeyValueStore<K, V> extends StateStore {
    /** What {@link #put} returns for the key's newest version. */
    long PUT_RETURN_CODE_VALID_TO_UNDEFINED = -1L;

    /** What {@link #put} returns for a write that is too old. */
    long PUT_RETURN_CODE_NOT_PUT = Long.MIN_VALUE;

    /** Adds a version, in which null means deleted. Returns the timestamp of the next version, or one of the two codes. */
    long put(K key, @Nullable V value, long timestamp);

    /** Deletes the key from this time on, and returns the version that was valid then. */
    @Nullable
    VersionedRecord<V> delete(K key, long timestamp);

    /** The newest version, or null. */
    @Nullable
    VersionedRecord<V> get(K key);

    /** The version that was valid at this time, or null. Before the history, only the newest version can be found. */
    @Nullable
    VersionedRecord<V> get(K key, long asOfTimestamp);

    /** As {@link ReadOnlyKeyValueStore#readOnly}. */
    default VersionedKeyValueStore<K, V> readOnly(IsolationLevel isolationLevel) {
        return this;
    }
}
