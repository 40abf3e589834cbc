package dev.millrace.streams;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.internal.driver.Driver;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.internal.plan.SavedInventory;
import dev.millrace.streams.internal.state.Views;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.SessionStore;
import dev.millrace.streams.state.SessionStoreWithHeaders;
import dev.millrace.streams.state.TimestampedKeyValueStore;
import dev.millrace.streams.state.TimestampedKeyValueStoreWithHeaders;
import dev.millrace.streams.state.TimestampedWindowStore;
import dev.millrace.streams.state.TimestampedWindowStoreWithHeaders;
import dev.millrace.streams.state.ValueAndTimestamp;
import dev.millrace.streams.state.ValueTimestampHeaders;
import dev.millrace.streams.state.VersionedKeyValueStore;
import dev.millrace.streams.state.WindowStore;
import java.io.Closeable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.UnaryOperator;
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
 * <p>Every topic has one partition by default, and the driver commits after each record, so a table emits every update.
 * A record that fails is thrown to the test, unless {@code errors.policy} is {@code dead-letter}.
 */
public class TopologyTestDriver implements Closeable {
    private final Plan plan;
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
        this(topology, config, initialWallClockTime, 1);
    }

    /** Starts the topology with so many partitions in each topic, so that keys can be apart as they are on a broker. */
    public TopologyTestDriver(
            Topology topology, Properties config, @Nullable Instant initialWallClockTime, int partitions) {
        Map<Object, Object> settings = new HashMap<>(config);
        settings.putIfAbsent(StreamsConfig.APPLICATION_ID_CONFIG, "test-driver");
        settings.putIfAbsent(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, "unused:0");
        StreamsConfig parsed = new StreamsConfig(settings);
        this.plan = topology.plan(parsed);
        this.driver = new Driver(
                plan,
                parsed,
                requireNonNullElse(initialWallClockTime, Instant.now()).toEpochMilli(),
                partitions);
    }

    /** The metrics that processors have added. */
    public Map<MetricName, ? extends Metric> metrics() {
        return driver.metrics().metrics();
    }

    /** Moves the wall clock, and runs the punctuators that are then due. It counts as idle time, if the settings ask for that. */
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

    /** Every store of the first partition, by name. */
    public Map<String, StateStore> getAllStateStores() {
        return driver.stores(0);
    }

    /** The first partition's store of this name, or null. */
    public @Nullable StateStore getStateStore(String name) {
        return getStateStore(name, 0);
    }

    /** One partition's store of this name, or null. */
    public @Nullable StateStore getStateStore(String name, int partition) {
        return driver.stores(partition).get(name);
    }

    /** A key-value store, without timestamps or headers; null if there is no such store of this kind. */
    public <K, V> @Nullable KeyValueStore<K, V> getKeyValueStore(String name) {
        return storeOf(name, KeyValueStore.class, Views::plain);
    }

    /** A timestamped key-value store, as the DSL's tables are; null if there is no such store of this kind. */
    public <K, V> @Nullable KeyValueStore<K, ValueAndTimestamp<V>> getTimestampedKeyValueStore(String name) {
        return storeOf(name, TimestampedKeyValueStore.class, Views::timestamped);
    }

    /** A key-value store with timestamps and headers; null if there is no such store of this kind. */
    public <K, V> @Nullable KeyValueStore<K, ValueTimestampHeaders<V>> getTimestampedKeyValueStoreWithHeaders(
            String name) {
        return storeOf(name, TimestampedKeyValueStoreWithHeaders.class, UnaryOperator.identity());
    }

    /** A versioned store; null if there is no such store of this kind. */
    public <K, V> @Nullable VersionedKeyValueStore<K, V> getVersionedKeyValueStore(String name) {
        return storeOf(name, VersionedKeyValueStore.class, UnaryOperator.identity());
    }

    /** A window store, without timestamps or headers; null if there is no such store of this kind. */
    public <K, V> @Nullable WindowStore<K, V> getWindowStore(String name) {
        return storeOf(name, WindowStore.class, Views::plain);
    }

    /** A timestamped window store, as the DSL's windowed tables are; null if there is no such store of this kind. */
    public <K, V> @Nullable WindowStore<K, ValueAndTimestamp<V>> getTimestampedWindowStore(String name) {
        return storeOf(name, TimestampedWindowStore.class, Views::timestamped);
    }

    /** A window store with timestamps and headers; null if there is no such store of this kind. */
    public <K, V> @Nullable WindowStore<K, ValueTimestampHeaders<V>> getTimestampedWindowStoreWithHeaders(String name) {
        return storeOf(name, TimestampedWindowStoreWithHeaders.class, UnaryOperator.identity());
    }

    /** A session store, without headers; null if there is no such store of this kind. */
    public <K, V> @Nullable SessionStore<K, V> getSessionStore(String name) {
        return storeOf(name, SessionStore.class, Views::plain);
    }

    /** A session store with headers; null if there is no such store of this kind. */
    public <K, V> @Nullable SessionStoreWithHeaders<K, V> getSessionStoreWithHeaders(String name) {
        return storeOf(name, SessionStoreWithHeaders.class, UnaryOperator.identity());
    }

    /**
     * Closes the processors and starts new ones, as if the application had moved to a new machine: the stores are restored
     * from their changelogs, and one that has none is empty. Ask for the stores again afterwards.
     */
    public void restart() {
        driver.restart();
    }

    /**
     * Fails if this topology would orphan a store or a repartition topic of the one that the file describes, as a start on
     * a cluster would. A harmless edit passes and updates the file. A missing file is written, and that run fails.
     *
     * @throws AssertionError that gives the edits which keep the state
     */
    public void assertKeepsStateOf(Path savedDescription) {
        SavedInventory.check(plan, savedDescription);
    }

    /** Closes the processors and deletes all state. */
    @Override
    public void close() {
        driver.close();
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The caller says what the keys and values are.
    private <S extends StateStore> @Nullable S storeOf(String name, Class<?> kind, UnaryOperator<StateStore> view) {
        StateStore store = getStateStore(name);
        StateStore seen = store == null ? null : view.apply(store);
        return kind.isInstance(seen) ? (S) seen : null;
    }
}
