package dev.millrace.streams;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.internal.driver.Driver;
import dev.millrace.streams.test.TestRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/** Feeds one topic of a {@link TopologyTestDriver}. Each record is processed to the end before the call returns. */
public class TestInputTopic<K extends @Nullable Object, V extends @Nullable Object> {
    private final Driver driver;
    private final String topic;
    private final Serializer<K> keys;
    private final Serializer<V> values;
    private final Duration autoAdvance;
    private Instant now;

    TestInputTopic(
            Driver driver,
            String topic,
            Serializer<K> keys,
            Serializer<V> values,
            Instant start,
            Duration autoAdvance) {
        Durations.millis(autoAdvance, "The time between records", 0);
        this.driver = driver;
        this.topic = requireNonNull(topic, "topic");
        this.keys = requireNonNull(keys, "keySerializer");
        this.values = requireNonNull(values, "valueSerializer");
        this.now = requireNonNull(start, "startTimestamp");
        this.autoAdvance = autoAdvance;
    }

    /** Moves the time that records without their own are given. It does not move the wall clock. */
    public void advanceTime(Duration advance) {
        Durations.millis(advance, "The time to advance by", 0);
        now = now.plus(advance);
    }

    /** Sends a record. */
    public void pipeInput(TestRecord<K, V> record) {
        pipe(record.key(), record.value(), new RecordHeaders(record.headers()), record.getRecordTime());
    }

    /** Sends a value with a null key. */
    public void pipeInput(V value) {
        pipeInput(new TestRecord<>(value));
    }

    /** Sends a key and a value. */
    public void pipeInput(K key, V value) {
        pipe(key, value, new RecordHeaders(), null);
    }

    /** Sends a value with a null key, at this time. */
    public void pipeInput(V value, Instant timestamp) {
        pipeInput(Nulls.allow(null), value, timestamp);
    }

    /** Sends a key and a value at this time. */
    public void pipeInput(K key, V value, long timestampMs) {
        pipeInput(new TestRecord<>(key, value, null, timestampMs));
    }

    /** Sends a key and a value at this time. */
    public void pipeInput(K key, V value, Instant timestamp) {
        pipe(key, value, new RecordHeaders(), timestamp);
    }

    /** Sends the records in order. */
    public void pipeRecordList(List<? extends TestRecord<K, V>> records) {
        records.forEach(record -> pipeInput(record));
    }

    /** Sends the pairs in order. */
    public void pipeKeyValueList(List<KeyValue<K, V>> pairs) {
        pairs.forEach(pair -> pipeInput(pair.key, pair.value));
    }

    /** Sends the pairs at even intervals from the start. */
    public void pipeKeyValueList(List<KeyValue<K, V>> pairs, Instant start, Duration advance) {
        Instant time = start;
        for (KeyValue<K, V> pair : pairs) {
            pipeInput(pair.key, pair.value, time);
            time = time.plus(advance);
        }
    }

    /** Sends the values in order, with null keys. */
    public void pipeValueList(List<V> values) {
        values.forEach(value -> pipeInput(value));
    }

    /** Sends the values, with null keys, at even intervals from the start. */
    public void pipeValueList(List<V> values, Instant start, Duration advance) {
        pipeKeyValueList(
                values.stream()
                        .map(value -> new KeyValue<K, V>(Nulls.allow(null), value))
                        .toList(),
                start,
                advance);
    }

    @Override
    public String toString() {
        return "TestInputTopic[topic='" + topic + "']";
    }

    private void pipe(K key, V value, Headers headers, @Nullable Instant given) {
        Instant time = given;
        if (time == null) {
            time = now;
            now = now.plus(autoAdvance);
        }
        driver.pipe(
                topic,
                keys.serialize(topic, headers, key),
                values.serialize(topic, headers, value),
                time.toEpochMilli(),
                headers);
    }
}
