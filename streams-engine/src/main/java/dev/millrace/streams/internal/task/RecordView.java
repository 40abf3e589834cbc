package dev.millrace.streams.internal.task;

import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.processor.RecordContext;
import dev.millrace.streams.processor.api.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** A copy of what is known about the record in hand, made when user code asks. A punctuation has no topic. */
final class RecordView implements RecordMetadata, RecordContext {
    private final @Nullable TopicPartition source;
    private final long offset;
    private final long timestamp;
    private final Headers headers;
    private final byte @Nullable [] rawKey;
    private final byte @Nullable [] rawValue;

    RecordView(InFlight record, long timestamp, Headers headers) {
        this.source = record.partition;
        this.offset = record.offset;
        this.timestamp = timestamp;
        this.headers = headers;
        this.rawKey = record.rawKey;
        this.rawValue = record.rawValue;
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
    public long offset() {
        return offset;
    }

    @Override
    public long timestamp() {
        return timestamp;
    }

    @Override
    public Headers headers() {
        return headers;
    }

    @Override
    public byte @Nullable [] sourceRawKey() {
        return rawKey;
    }

    @Override
    public byte @Nullable [] sourceRawValue() {
        return rawValue;
    }
}
