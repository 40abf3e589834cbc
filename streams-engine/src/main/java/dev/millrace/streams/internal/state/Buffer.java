package dev.millrace.streams.internal.state;

import java.util.function.BiConsumer;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * A key-value store of bytes, used as a queue in the order of its keys: for records that wait for a join or for their
 * time. Keys, values, timestamps and headers reach the changelog as they are given.
 */
public interface Buffer {
    byte @Nullable [] get(byte[] key);

    /** Null deletes. The arrays must not change afterwards. */
    void put(byte[] key, byte @Nullable [] value, long timestamp, Headers headers);

    /** The lowest key, or null if there is none. It is remembered, so ask as often as you like. */
    byte @Nullable [] firstKey();

    /** Visits all keys and values in order, for an owner that keeps an index of its own. */
    void forEach(BiConsumer<byte[], byte[]> visitor);
}
