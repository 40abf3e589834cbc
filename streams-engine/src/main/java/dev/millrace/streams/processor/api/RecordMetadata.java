package dev.millrace.streams.processor.api;

import org.jspecify.annotations.Nullable;

/** Where the record in hand was read. During a punctuation the topic is null, and the partition and offset are -1. */
public interface RecordMetadata {
    /** The topic. */
    @Nullable
    String topic();

    /** The partition. */
    int partition();

    /** The offset. */
    long offset();
}
