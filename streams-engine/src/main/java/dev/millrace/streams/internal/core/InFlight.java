package dev.millrace.streams.internal.core;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/**
 * The record that a task has in hand. Each task has one, which is overwritten for each record. A step that calls user
 * code which may write a store or ask for metadata first sets {@link #timestamp} and {@link #headers} to its own.
 */
public final class InFlight {
    /** Empty and read-only. */
    public static final Headers NO_HEADERS = readOnly();

    /** Null during a punctuation. */
    public @Nullable TopicPartition partition;

    public long offset = -1;
    public long timestamp;
    public Headers headers = NO_HEADERS;

    /** The record as it was read. While a cached table emits it is there only if it was kept. */
    public @Nullable ConsumerRecord<byte[], byte[]> raw;

    /** Whether a cached table keeps the raw record with each update, since a handler may ask for it. */
    public boolean keepsRaw;

    /** Stands for a record whose source bytes are not at hand: a punctuation, or a cached table's update. */
    public void set(@Nullable TopicPartition partition, long offset, long timestamp, Headers headers) {
        this.partition = partition;
        this.offset = offset;
        this.timestamp = timestamp;
        this.headers = headers;
        this.raw = null;
    }

    public void set(InFlight other) {
        set(other.partition, other.offset, other.timestamp, other.headers);
        raw = other.raw;
    }

    public InFlight copy() {
        InFlight copy = new InFlight();
        copy.set(this);
        return copy;
    }

    private static Headers readOnly() {
        RecordHeaders headers = new RecordHeaders();
        headers.setReadOnly();
        return headers;
    }
}
