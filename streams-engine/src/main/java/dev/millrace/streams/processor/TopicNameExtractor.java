package dev.millrace.streams.processor;

import org.jspecify.annotations.Nullable;

/** Chooses the topic that a record is written to. */
@FunctionalInterface
public interface TopicNameExtractor<K extends @Nullable Object, V extends @Nullable Object> {
    /** Names a topic that exists. */
    String extract(K key, V value, RecordContext context);
}
