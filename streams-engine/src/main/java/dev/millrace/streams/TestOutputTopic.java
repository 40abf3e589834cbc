package dev.millrace.streams;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.driver.Driver;
import dev.millrace.streams.internal.driver.Log;
import dev.millrace.streams.internal.driver.Message;
import dev.millrace.streams.test.TestRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.function.Supplier;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link TopologyTestDriver} has written to one topic. Reading a record removes it. */
public class TestOutputTopic<K extends @Nullable Object, V extends @Nullable Object> {
    private final String topic;
    private final Log.Reader records;
    private final Deserializer<K> keys;
    private final Deserializer<V> values;

    TestOutputTopic(Driver driver, String topic, Deserializer<K> keys, Deserializer<V> values) {
        this.topic = requireNonNull(topic, "topic");
        this.records = driver.written(topic);
        this.keys = requireNonNull(keys, "keyDeserializer");
        this.values = requireNonNull(values, "valueDeserializer");
    }

    /** The next record's value. */
    public V readValue() {
        return readKeyValue().value;
    }

    /** The next record's key and value. */
    public KeyValue<K, V> readKeyValue() {
        Message raw = next();
        Headers headers = raw.headers();
        return new KeyValue<>(keys.deserialize(topic, headers, raw.key), values.deserialize(topic, headers, raw.value));
    }

    /**
     * The next record.
     *
     * @throws NoSuchElementException if there is none
     */
    public TestRecord<K, V> readRecord() {
        Message raw = next();
        Headers headers = raw.headers();
        return new TestRecord<>(
                keys.deserialize(topic, headers, raw.key),
                values.deserialize(topic, headers, raw.value),
                headers,
                raw.timestamp);
    }

    /** All records that are left. */
    public List<TestRecord<K, V>> readRecordsToList() {
        return drain(this::readRecord);
    }

    /** Each key's last value, which may be null. A null key is refused. */
    public Map<K, V> readKeyValuesToMap() {
        Map<K, V> last = new HashMap<>();
        while (!isEmpty()) {
            KeyValue<K, V> pair = readKeyValue();
            if (pair.key == null) {
                throw new IllegalStateException(
                        "The topic \"" + topic + "\" has a record with a null key. Read it as a list.");
            }
            last.put(pair.key, pair.value);
        }
        return last;
    }

    /** All keys and values that are left. */
    public List<KeyValue<K, V>> readKeyValuesToList() {
        return drain(this::readKeyValue);
    }

    /** All values that are left. */
    public List<V> readValuesToList() {
        return drain(this::readValue);
    }

    /** How many records are left. */
    public final long getQueueSize() {
        return records.left();
    }

    /** Whether none is left. */
    public final boolean isEmpty() {
        return records.left() == 0;
    }

    @Override
    public String toString() {
        return "TestOutputTopic[topic='" + topic + "', size=" + records.left() + "]";
    }

    private Message next() {
        if (isEmpty()) {
            throw new NoSuchElementException("The topic \"" + topic + "\" has no record left to read.");
        }
        return records.next();
    }

    private <T extends @Nullable Object> List<T> drain(Supplier<T> next) {
        List<T> all = new ArrayList<>();
        while (!isEmpty()) {
            all.add(next.get());
        }
        return all;
    }
}
