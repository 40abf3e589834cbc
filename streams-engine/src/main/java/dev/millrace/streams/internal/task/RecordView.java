package dev.millrace.streams.internal.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.streams.errors.ErrorHandlerContext;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Released;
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

    /** What was held back has no source. A header names its store, and its bytes stand for the raw record. */
    static RecordView of(Released what, String node, TaskId task) {
        Headers headers = new RecordHeaders(what.headers())
                .add("__streams.errors.store", what.store().getBytes(UTF_8));
        return new RecordView(
                null,
                -1,
                what.timestamp(),
                headers,
                new ConsumerRecord<>("", -1, -1, what.key(), what.value()),
                node,
                task);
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

    RecordView at(@Nullable TopicPartition partition, long position, long time) {
        return new RecordView(partition, position, time, headers, raw, processorNodeId, taskId);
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
