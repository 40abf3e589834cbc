package dev.millrace.streams.test;

import dev.millrace.streams.internal.core.Nulls;
import java.time.Instant;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** A record as a test writes or reads it. An input with no time takes its topic's. */
public class TestRecord<K extends @Nullable Object, V extends @Nullable Object> {
    private final K key;
    private final V value;
    private final Headers headers;
    private final @Nullable Instant time;

    /** With everything; the headers are copied. */
    public TestRecord(K key, V value, @Nullable Headers headers, @Nullable Instant recordTime) {
        this.key = key;
        this.value = value;
        this.headers = new RecordHeaders(headers);
        this.time = recordTime;
    }

    /** With the time in milliseconds since the epoch. */
    public TestRecord(K key, V value, @Nullable Headers headers, @Nullable Long timestampMs) {
        this(key, value, headers, instantOf(timestampMs));
    }

    /** With no headers. */
    public TestRecord(K key, V value, @Nullable Instant recordTime) {
        this(key, value, null, recordTime);
    }

    /** With no time. */
    public TestRecord(K key, V value, @Nullable Headers headers) {
        this(key, value, headers, (Instant) null);
    }

    /** With no headers and no time. */
    public TestRecord(K key, V value) {
        this(key, value, (Headers) null);
    }

    /** With a null key. */
    public TestRecord(V value) {
        this(Nulls.allow(null), value);
    }

    /** With the contents of a consumed record. */
    public TestRecord(ConsumerRecord<K, V> record) {
        this(record.key(), record.value(), record.headers(), Instant.ofEpochMilli(record.timestamp()));
    }

    /** With the contents of a record to be sent. */
    public TestRecord(ProducerRecord<K, V> record) {
        this(record.key(), record.value(), record.headers(), record.timestamp());
    }

    /** The key. */
    public K key() {
        return key;
    }

    /** The value. */
    public V value() {
        return value;
    }

    /** The headers. */
    public Headers headers() {
        return headers;
    }

    /** The time in milliseconds since the epoch, or null. */
    public @Nullable Long timestamp() {
        return time == null ? null : time.toEpochMilli();
    }

    /** The key. */
    public K getKey() {
        return key;
    }

    /** The value. */
    public V getValue() {
        return value;
    }

    /** The headers. */
    public Headers getHeaders() {
        return headers;
    }

    /** The time, or null. */
    public @Nullable Instant getRecordTime() {
        return time;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TestRecord<?, ?> that
                && Objects.equals(key, that.key)
                && Objects.equals(value, that.value)
                && headers.equals(that.headers)
                && Objects.equals(time, that.time);
    }

    @Override
    public int hashCode() {
        return Objects.hash(key, value, headers, time);
    }

    @Override
    public String toString() {
        return "TestRecord[key=%s, value=%s, headers=%s, recordTime=%s]".formatted(key, value, headers, time);
    }

    private static @Nullable Instant instantOf(@Nullable Long timestampMs) {
        if (timestampMs != null && timestampMs < 0) {
            throw new IllegalArgumentException("A timestamp must not be negative, but is " + timestampMs + ".");
        }
        return timestampMs == null ? null : Instant.ofEpochMilli(timestampMs);
    }

    /** As {@link #equals}, since a test record has no partition. */
    public boolean equalsIgnorePartition(@Nullable TestRecord<? extends K, ? super V> other) {
        return equals(other);
    }
}
