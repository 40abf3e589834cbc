package dev.millrace.streams.errors;

import dev.millrace.streams.processor.TaskId;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Where a failure happened. For a punctuator the topic is null, and the partition and offset are -1. */
public interface ErrorHandlerContext {
    /** The topic that the record was read from. */
    @Nullable
    String topic();

    /** The partition that it was read from. */
    int partition();

    /** Its offset there. */
    long offset();

    /** Its headers as they were read. */
    Headers headers();

    /** The name of the step that failed. */
    String processorNodeId();

    /** The task that failed. */
    TaskId taskId();

    /** The record's timestamp. */
    long timestamp();

    /** The key as it was read; null also below a cached table. */
    byte @Nullable [] sourceRawKey();

    /** The value as it was read; null also below a cached table. */
    byte @Nullable [] sourceRawValue();
}
