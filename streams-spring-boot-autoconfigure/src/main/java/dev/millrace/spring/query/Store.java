package dev.millrace.spring.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.spring.config.ConfiguredTopology;
import dev.millrace.spring.config.Places;
import dev.millrace.streams.SerdeCatalog.Place;
import dev.millrace.streams.StreamsConfig;
import java.util.Objects;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.common.utils.Utils;

/** One topology's store, with its serdes. */
record Store(ConfiguredTopology topology, String name) {
    String applicationId() {
        return String.valueOf(topology.settings().get(StreamsConfig.APPLICATION_ID_CONFIG))
                .strip();
    }

    boolean isGlobal() {
        return Objects.equals(topology.places().stores().get(name), Places.GLOBAL);
    }

    /** What a scan is ordered by. */
    Bytes orderOf(Object key) {
        return Bytes.wrap(encode(key, true, new RecordHeaders()));
    }

    /** Where Kafka's default partitioner would have put the key. */
    int likelyPartitionOf(Object key, int partitions) {
        if (partitions == 1 || topology.serdes().settledFor(Place.STORE, name, true) == null) {
            return 0;
        }
        return Utils.toPositive(Utils.murmur2(orderOf(key).get())) % partitions;
    }

    byte[] encode(Object part, boolean isKey, Headers headers) {
        Serde<Object> serde = serde(isKey);
        try {
            return requireNonNull(serde.serializer().serialize(topic(), headers, part), "The serializer gave null.");
        } catch (ClassCastException e) {
            throw new IllegalArgumentException(
                    "The store \"%s\" was given a %s, which its %s cannot write."
                            .formatted(
                                    name,
                                    part.getClass().getName(),
                                    serde.serializer().getClass().getName()),
                    e);
        }
    }

    Object decode(byte[] bytes, boolean isKey, Headers headers) {
        return requireNonNull(
                serde(isKey).deserializer().deserialize(topic(), headers, bytes), "The deserializer gave null.");
    }

    private String topic() {
        return applicationId() + "-" + name + "-changelog";
    }

    @SuppressWarnings("unchecked")
    private Serde<Object> serde(boolean isKey) {
        Serde<?> serde = topology.serdes().settledFor(Place.STORE, name, isKey);
        if (serde == null) {
            throw new IllegalStateException(
                    "The serdes of the store \"%s\" are unknown, so it can be neither scanned nor read from another instance. Build it with Stores or Materialized."
                            .formatted(name));
        }
        return (Serde<Object>) serde;
    }
}
