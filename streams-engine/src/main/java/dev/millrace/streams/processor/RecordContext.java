package dev.millrace.streams.processor;

import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** What is known about the record in hand. During a punctuation the topic is null, and the partition and offset are -1. */
public interface RecordContext {
    /** The topic that it was read from. */
    @Nullable
    String topic();

    /** The partition that it was read from. */
    int partition();

    /** Its offset there. */
    long offset();

    /** Its timestamp. */
    long timestamp();

    /** Its headers. */
    Headers headers();

    /** The key as it was read, if that is still at hand. */
    byte @Nullable [] sourceRawKey();

    /** The value as it was read, if that is still at hand. */
    byte @Nullable [] sourceRawValue();
}
