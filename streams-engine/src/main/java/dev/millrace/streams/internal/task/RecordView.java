package dev.millrace.streams.internal.task;

import dev.millrace.streams.errors.ErrorHandlerContext;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.processor.RecordContext;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.processor.api.RecordMetadata;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** A copy of what is known about the record in hand, made when user code asks. A punctuation has no source. */
record RecordView(
        @Nullable TopicPartition source,
        long offset,
        long timestamp,
        Headers headers,
        @Nullable ConsumerRecord<byte[], byte[]> raw,
        String processorNodeId,
        TaskId taskId)
        implements RecordMetadata, RecordContext, ErrorHandlerContext {
    static RecordView of(InFlight record, long timestamp, Headers headers, String node, TaskId task) {
        return new RecordView(record.partition, record.offset, timestamp, headers, record.raw, node, task);
    }

    /** With the headers that came from the broker, as a dead letter needs them. */
    static RecordView asRead(InFlight record, String node, TaskId task) {
        return of(
                record,
                record.timestamp,
                new RecordHeaders(record.raw == null ? record.headers : record.raw.headers()),
                node,
                task);
    }

    @Override
    public @Nullable String topic() {
        return source == null ? null : source.topic();
    }

    @Override
    public int partition() {
        return source == null ? -1 : source.partition();
    }

    @Override
    public byte @Nullable [] sourceRawKey() {
        return raw == null ? null : raw.key();
    }

    @Override
    public byte @Nullable [] sourceRawValue() {
        return raw == null ? null : raw.value();
    }

    /** Users log contexts, so this leaves the record's contents out. */
    @Override
    public String toString() {
        return "%s of task %s at %s, offset %d".formatted(processorNodeId, taskId, source, offset);
    }
}
