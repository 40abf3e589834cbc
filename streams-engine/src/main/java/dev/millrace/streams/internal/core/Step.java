package dev.millrace.streams.internal.core;

import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Takes one record, as four arguments, so that no object is made between two steps. The headers are shared with other
 * steps: copy them before changing or keeping them, or handing them to user code.
 */
@FunctionalInterface
public interface Step<K extends @Nullable Object, V extends @Nullable Object> {
    void accept(K key, V value, long timestamp, Headers headers);
}
