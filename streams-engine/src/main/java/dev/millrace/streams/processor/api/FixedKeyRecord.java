package dev.millrace.streams.processor.api;

import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** A record whose key cannot be changed, so that what follows needs no repartition. */
public final class FixedKeyRecord<K extends @Nullable Object, V extends @Nullable Object> {
    private final Record<K, V> record;

    FixedKeyRecord(Record<K, V> record) {
        this.record = record;
    }

    /** The key. */
    public K key() {
        return record.key();
    }

    /** The value. */
    public V value() {
        return record.value();
    }

    /** Milliseconds since the epoch. */
    public long timestamp() {
        return record.timestamp();
    }

    /** Its own headers. */
    public Headers headers() {
        return record.headers();
    }

    /** A copy with another value. */
    public <NewV extends @Nullable Object> FixedKeyRecord<K, NewV> withValue(NewV value) {
        return new FixedKeyRecord<>(record.withValue(value));
    }

    /** A copy with another timestamp. */
    public FixedKeyRecord<K, V> withTimestamp(long timestamp) {
        return new FixedKeyRecord<>(record.withTimestamp(timestamp));
    }

    /** A copy with other headers. */
    public FixedKeyRecord<K, V> withHeaders(@Nullable Headers headers) {
        return new FixedKeyRecord<>(record.withHeaders(headers));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FixedKeyRecord<?, ?> that && record.equals(that.record);
    }

    @Override
    public int hashCode() {
        return record.hashCode();
    }

    @Override
    public String toString() {
        return "FixedKey" + record;
    }
}
