package dev.millrace.streams.state;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.errors.StreamsException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;

/** A store's two serdes, with the topic name that they are given. It serves stores that users write. */
public final class StateSerdes<K, V> {
    /** The bytes of a timestamp. */
    public static final int TIMESTAMP_SIZE = Long.BYTES;

    /** The bytes of a boolean. */
    public static final int BOOLEAN_SIZE = 1;

    private final String topic;
    private final Serde<K> keySerde;
    private final Serde<V> valueSerde;

    /** Pairs the serdes for a store whose changelog is this topic. */
    public StateSerdes(String topic, Serde<K> keySerde, Serde<V> valueSerde) {
        this.topic = requireNonNull(topic, "topic");
        this.keySerde = requireNonNull(keySerde, "keySerde");
        this.valueSerde = requireNonNull(valueSerde, "valueSerde");
    }

    /** Takes Kafka's own serdes for the two types. */
    public static <K, V> StateSerdes<K, V> withBuiltinTypes(String topic, Class<K> keyClass, Class<V> valueClass) {
        return new StateSerdes<>(topic, Serdes.serdeFrom(keyClass), Serdes.serdeFrom(valueClass));
    }

    /** The serde for keys. */
    public Serde<K> keySerde() {
        return keySerde;
    }

    /** The serde for values. */
    public Serde<V> valueSerde() {
        return valueSerde;
    }

    /** Reads keys. */
    public Deserializer<K> keyDeserializer() {
        return keySerde.deserializer();
    }

    /** Writes keys. */
    public Serializer<K> keySerializer() {
        return keySerde.serializer();
    }

    /** Reads values. */
    public Deserializer<V> valueDeserializer() {
        return valueSerde.deserializer();
    }

    /** Writes values. */
    public Serializer<V> valueSerializer() {
        return valueSerde.serializer();
    }

    /** The name that the serdes are given. */
    public String topic() {
        return topic;
    }

    /** Deserializes a key. */
    public K keyFrom(byte[] rawKey, Headers headers) {
        return keyDeserializer().deserialize(topic, headers, rawKey);
    }

    /** Deserializes a value. */
    public V valueFrom(byte[] rawValue, Headers headers) {
        return valueDeserializer().deserialize(topic, headers, rawValue);
    }

    /** Serializes a key. */
    public byte[] rawKey(K key, Headers headers) {
        return raw(keySerializer(), key, headers, "key");
    }

    /** Serializes a value. */
    public byte[] rawValue(V value, Headers headers) {
        return raw(valueSerializer(), value, headers, "value");
    }

    private <T> byte[] raw(Serializer<T> serializer, T data, Headers headers, String part) {
        try {
            return serializer.serialize(topic, headers, data);
        } catch (ClassCastException e) {
            throw new StreamsException(
                    "%s cannot write a %s of %s for %s. Give the store a serde for that type."
                            .formatted(serializer.getClass().getName(), part, data.getClass(), topic),
                    e);
        }
    }
}
