package dev.millrace.streams.processor.api;

import dev.millrace.streams.errors.StreamsException;
import java.util.Objects;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** What a processor takes and forwards. It has its own copy of its headers, and each {@code with} gives a new record. */
@SuppressWarnings({"JavaLangClash", "AvoidCommonTypeNames"}) // The name is Kafka Streams'.
public class Record<K extends @Nullable Object, V extends @Nullable Object> implements ReadOnlyRecord<K, V> {
    private final K key;
    private final V value;
    private final long timestamp;
    private final Headers headers;

    /**
     * Makes a record with a copy of the headers.
     *
     * @throws StreamsException if the timestamp is negative
     */
    public Record(K key, V value, long timestamp, @Nullable Headers headers) {
        if (timestamp < 0) {
            throw new StreamsException("A record's timestamp must not be negative, but is " + timestamp + ".");
        }
        this.key = key;
        this.value = value;
        this.timestamp = timestamp;
        this.headers = new RecordHeaders(headers);
    }

    /** Makes a record with no headers. */
    public Record(K key, V value, long timestamp) {
        this(key, value, timestamp, null);
    }

    @Override
    public K key() {
        return key;
    }

    @Override
    public V value() {
        return value;
    }

    @Override
    public long timestamp() {
        return timestamp;
    }

    @Override
    public Headers headers() {
        return headers;
    }

    /** A copy with another key. */
    public <NewK extends @Nullable Object> Record<NewK, V> withKey(NewK key) {
        return new Record<>(key, value, timestamp, headers);
    }

    /** A copy with another value. */
    public <NewV extends @Nullable Object> Record<K, NewV> withValue(NewV value) {
        return new Record<>(key, value, timestamp, headers);
    }

    /** A copy with another timestamp. */
    public Record<K, V> withTimestamp(long timestamp) {
        return new Record<>(key, value, timestamp, headers);
    }

    /** A copy with other headers. */
    public Record<K, V> withHeaders(@Nullable Headers headers) {
        return new Record<>(key, value, timestamp, headers);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Record<?, ?> that
                && timestamp == that.timestamp
                && Objects.equals(key, that.key)
                && Objects.equals(value, that.value)
                && headers.equals(that.headers);
    }

    @Override
    public int hashCode() {
        return Objects.hash(key, value, timestamp, headers);
    }

    @Override
    public String toString() {
        return "Record{key=%s, value=%s, timestamp=%d, headers=%s}".formatted(key, value, timestamp, headers);
    }
}
