package dev.millrace.streams;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.internal.driver.Driver;
import dev.millrace.streams.internal.state.Views;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.TimestampedKeyValueStore;
import dev.millrace.streams.state.TimestampedWindowStore;
import dev.millrace.streams.state.ValueAndTimestamp;
import dev.millrace.streams.state.WindowStore;
import java.io.Closeable;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a topology with no broker and no threads, on the same task that runs it in production.
 *
 * <pre>{@code
 * try (TopologyTestDriver driver = new TopologyTestDriver(topology)) {
 *     driver.createInputTopic("words", new StringSerializer(), new StringSerializer()).pipeInput("anvil", "x");
 *     Long count = driver.<String, Long>getKeyValueStore("counts").get("anvil");
 * }
 * }</pre>
 *
 * <p>Every topic has one partition, and the driver commits after each record, so a table emits every update.
 */
public class TopologyTestDriver implements Closeable {
    private final Driver driver;

    /** Starts the topology on default settings. */
    public TopologyTestDriver(Topology topology) {
        this(topology, new Properties());
    }

    /** Starts the topology. The settings need no application id and no servers. */
    public TopologyTestDriver(Topology topology, Properties config) {
        this(topology, config, null);
    }

    /** Starts the topology with its wall clock at this time. */
    public TopologyTestDriver(Topology topology, @Nullable Instant initialWallClockTime) {
        this(topology, new Properties(), initialWallClockTime);
    }

    /** Starts the topology with both. */
    public TopologyTestDriver(Topology topology, Properties config, @Nullable Instant initialWallClockTime) {
        Map<Object, Object> settings = new HashMap<>(config);
        settings.putIfAbsent(StreamsConfig.APPLICATION_ID_CONFIG, "test-driver");
        settings.putIfAbsent(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, "unused:0");
        StreamsConfig parsed = new StreamsConfig(settings);
        this.driver = new Driver(
                topology.plan(parsed),
                parsed,
                requireNonNullElse(initialWallClockTime, Instant.now()).toEpochMilli());
    }

    /** The metrics that processors have added. */
    public Map<MetricName, ? extends Metric> metrics() {
        return driver.metrics().metrics();
    }

    /** Moves the wall clock, and runs the punctuators that are then due. */
    public void advanceWallClockTime(Duration advance) {
        driver.advanceWallClock(Durations.millis(advance, "The time to advance by", 0));
    }

    /** Opens a topic for input. Records without a time of their own get the present one. */
    public final <K extends @Nullable Object, V extends @Nullable Object> TestInputTopic<K, V> createInputTopic(
            String topicName, Serializer<K> keySerializer, Serializer<V> valueSerializer) {
        return createInputTopic(topicName, keySerializer, valueSerializer, Instant.now(), Duration.ZERO);
    }

    /** Opens a topic for input. Records without a time of their own get the start, then each one interval more. */
    public final <K extends @Nullable Object, V extends @Nullable Object> TestInputTopic<K, V> createInputTopic(
            String topicName,
            Serializer<K> keySerializer,
            Serializer<V> valueSerializer,
            Instant startTimestamp,
            Duration autoAdvance) {
        return new TestInputTopic<>(driver, topicName, keySerializer, valueSerializer, startTimestamp, autoAdvance);
    }

    /** Opens a topic to read what was written to it. Internal topics go by their full names. */
    public final <K extends @Nullable Object, V extends @Nullable Object> TestOutputTopic<K, V> createOutputTopic(
            String topicName, Deserializer<K> keyDeserializer, Deserializer<V> valueDeserializer) {
        return new TestOutputTopic<>(driver, topicName, keyDeserializer, valueDeserializer);
    }

    /** Every topic that has been written, internal ones included. */
    public final Set<String> producedTopicNames() {
        return driver.writtenTopics();
    }

    /** Every store, by name. */
    public Map<String, StateStore> getAllStateStores() {
        return driver.stores();
    }

    /** The store of this name, or null. */
    public @Nullable StateStore getStateStore(String name) {
        return driver.stores().get(name);
    }

    /** A key-value store, without its timestamps if it has any; null if there is no such store of this kind. */
    @SuppressWarnings("unchecked")
    public <K, V> @Nullable KeyValueStore<K, V> getKeyValueStore(String name) {
        StateStore store = getStateStore(name);
        return store instanceof KeyValueStore<?, ?> found ? (KeyValueStore<K, V>) Views.plain(found) : null;
    }

    /** A timestamped key-value store, as the DSL's tables are; null if there is no such store of this kind. */
    @SuppressWarnings("unchecked")
    public <K, V> @Nullable KeyValueStore<K, ValueAndTimestamp<V>> getTimestampedKeyValueStore(String name) {
        return getStateStore(name) instanceof TimestampedKeyValueStore<?, ?> found
                ? (TimestampedKeyValueStore<K, V>) found
                : null;
    }

    /** A window store, without its timestamps if it has any; null if there is no such store of this kind. */
    @SuppressWarnings("unchecked")
    public <K, V> @Nullable WindowStore<K, V> getWindowStore(String name) {
        return getStateStore(name) instanceof WindowStore<?, ?> found ? (WindowStore<K, V>) Views.plain(found) : null;
    }

    /** A timestamped window store, as the DSL's windowed tables are; null if there is no such store of this kind. */
    @SuppressWarnings("unchecked")
    public <K, V> @Nullable WindowStore<K, ValueAndTimestamp<V>> getTimestampedWindowStore(String name) {
        return getStateStore(name) instanceof TimestampedWindowStore<?, ?> found
                ? (TimestampedWindowStore<K, V>) found
                : null;
    }

    /** Closes the processors and deletes all state. */
    @Override
    public void close() {
        driver.close();
    }
}
