package dev.millrace.spring.test;

import static java.util.Objects.requireNonNull;

import dev.millrace.spring.autoconfigure.Topologies;
import dev.millrace.spring.config.ConfiguredTopology;
import dev.millrace.spring.query.StoreSource;
import dev.millrace.streams.SerdeCatalog.Place;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.TestInputTopic;
import dev.millrace.streams.TestOutputTopic;
import dev.millrace.streams.TopologyTestDriver;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.QueryableStoreType;
import dev.millrace.streams.state.internals.StateStoreProvider;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Serde;
import org.springframework.util.Assert;

/**
 * Drives the topologies of a {@link StreamsTest}. Its topics have the serdes that the code and the settings gave them.
 * Each topology runs on its own: what one writes does not reach another.
 */
public final class StreamsTestDriver implements AutoCloseable {
    private static final Instant START = Instant.parse("2025-01-01T00:00:00Z");

    private final Topologies topologies;
    private final int partitions;
    private final Map<String, TopologyTestDriver> drivers = new LinkedHashMap<>();
    private final Map<List<String>, TestInputTopic<?, ?>> inputs = new HashMap<>();
    private Instant now = START;

    StreamsTestDriver(Topologies topologies, int partitions) {
        this.partitions = partitions;
        this.topologies = topologies;
    }

    /** A topic that one topology reads. Records without a time of their own get {@link #now}. */
    public <K, V> TestInputTopic<K, V> input(String topic) {
        return input(readerOf(topic, topologies.all()).name(), topic);
    }

    /** A topic that the topology with this bean name reads. */
    @SuppressWarnings("unchecked")
    public <K, V> TestInputTopic<K, V> input(String topology, String topic) {
        ConfiguredTopology reader = readerOf(topic, List.of(named(topology)));
        return (TestInputTopic<K, V>) inputs.computeIfAbsent(
                List.of(topology, topic),
                key -> topology(topology)
                        .createInputTopic(
                                topic,
                                this.<K>serde(reader, topic, true).serializer(),
                                this.<V>serde(reader, topic, false).serializer(),
                                now,
                                Duration.ZERO));
    }

    /** A topic that one topology writes. */
    public <K, V> TestOutputTopic<K, V> output(String topic) {
        return output(writerOf(topic, topologies.all()).name(), topic);
    }

    /** A topic that the topology with this bean name writes. */
    public <K, V> TestOutputTopic<K, V> output(String topology, String topic) {
        ConfiguredTopology writer = writerOf(topic, List.of(named(topology)));
        return topology(topology)
                .createOutputTopic(
                        topic,
                        this.<K>serde(writer, topic, true).deserializer(),
                        this.<V>serde(writer, topic, false).deserializer());
    }

    /** The records that the only topology has set aside under {@code streams.errors}, as they were read. */
    public TestOutputTopic<byte[], byte[]> deadLetters() {
        List<ConfiguredTopology> all = topologies.all();
        Assert.state(all.size() == 1, () -> "There are the topologies %s. Give the topology too.".formatted(all));
        return deadLetters(all.get(0).name());
    }

    /** The records that the topology with this bean name has set aside. */
    public TestOutputTopic<byte[], byte[]> deadLetters(String topology) {
        return topology(topology)
                .createOutputTopic(
                        new StreamsConfig(named(topology).settings()).deadLetterTopic(),
                        new ByteArrayDeserializer(),
                        new ByteArrayDeserializer());
    }

    /**
     * Fails if a topology would orphan state of the version that {@code <bean name>.txt} in this directory describes.
     *
     * @see TopologyTestDriver#assertKeepsStateOf
     */
    public void assertKeepsStateOf(Path directory) {
        List<String> failures = new ArrayList<>();
        for (ConfiguredTopology each : topologies.all()) {
            try {
                topology(each.name()).assertKeepsStateOf(directory.resolve(each.name() + ".txt"));
            } catch (AssertionError e) {
                failures.add(e.getMessage());
            }
        }
        if (!failures.isEmpty()) {
            throw new AssertionError(String.join("\n", failures));
        }
    }

    /** The test's time. It starts on a whole day and stands still, so windows fall the same way in every run. */
    public Instant now() {
        return now;
    }

    /** Moves the time that new records get, and the wall clock, whose punctuators run. Stream time follows the records, unless {@code streams.idle-advance} is set. */
    public void advanceTime(Duration advance) {
        Assert.isTrue(!advance.isNegative(), "Time cannot move back.");
        List<TopologyTestDriver> all = topologies.all().stream()
                .map(topology -> topology(topology.name()))
                .toList();
        inputs.values().forEach(input -> input.advanceTime(advance));
        now = now.plus(advance);
        all.forEach(driver -> driver.advanceWallClockTime(advance));
    }

    /** The engine's own driver for the topology with this bean name: for raw bytes, other serdes or writing to a store. */
    public TopologyTestDriver topology(String topology) {
        return drivers.computeIfAbsent(
                topology,
                name -> named(name).open((described, settings) -> {
                    // The service's own directory may exist only where it is deployed.
                    settings.remove(StreamsConfig.STATE_DIR_CONFIG);
                    return new TopologyTestDriver(described, settings, now, partitions);
                }));
    }

    /** Drops all state and output and resets the time. The next use starts the topologies afresh. */
    @Override
    public void close() {
        try {
            drivers.values().forEach(TopologyTestDriver::close);
        } finally {
            drivers.clear();
            inputs.clear();
            now = START;
        }
    }

    StoreSource stores() {
        return new StoreSource() {
            @Override
            public int partitions(String topology, String store) {
                return partitions;
            }

            @Override
            public <T> T open(
                    String topology, String store, QueryableStoreType<T> type, int partition, boolean standby) {
                StateStore found = requireNonNull(topology(topology).getStateStore(store, partition), store);

                return type.create(new OnePartition(found), store);
            }
        };
    }

    private record OnePartition(StateStore store) implements StateStoreProvider {
        @Override
        @SuppressWarnings("unchecked") // The type has accepted the store.
        public <T> List<T> stores(String name, QueryableStoreType<T> type) {
            return type.accepts(store) ? List.of((T) store) : List.of();
        }
    }

    private ConfiguredTopology named(String topology) {
        return ConfiguredTopology.named(topologies.all(), topology);
    }

    private static ConfiguredTopology readerOf(String topic, List<ConfiguredTopology> candidates) {
        return ConfiguredTopology.theOneWith(
                candidates,
                "input",
                topic,
                topology -> topology.places().reads(topic),
                topology -> topology.places().sources().keySet());
    }

    private static ConfiguredTopology writerOf(String topic, List<ConfiguredTopology> candidates) {
        return ConfiguredTopology.theOneWith(
                candidates,
                "output",
                topic,
                topology -> topology.places().sinks().contains(topic),
                topology -> topology.places().sinks());
    }

    @SuppressWarnings("unchecked")
    private <T> Serde<T> serde(ConfiguredTopology topology, String topic, boolean isKey) {
        Serde<?> serde = topology.serdes().settledFor(Place.TOPIC, topic, isKey);
        if (serde == null) {
            throw new IllegalArgumentException(
                    "The topic \"%s\" has only half a serde in the code. Open it through topology(\"%s\"), with the other half."
                            .formatted(topic, topology.name()));
        }
        return (Serde<T>) serde;
    }
}
