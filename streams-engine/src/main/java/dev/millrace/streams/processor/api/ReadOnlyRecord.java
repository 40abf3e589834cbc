package dev.millrace.streams.processor.api;

import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** A key and a value, with their time and headers. */
public interface ReadOnlyRecord<K extends @Nullable Object, V extends @Nullable Object> {
    /** The key. */
    K key();

    /** The value. */
    V value();

    /** Milliseconds since the epoch. */
    long timestamp();

    /** The headers. */
    Headers headers();
}
