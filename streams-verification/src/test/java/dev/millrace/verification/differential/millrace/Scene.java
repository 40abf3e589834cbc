package dev.millrace.verification.differential.millrace;

import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.Topology;
import dev.millrace.streams.TopologyConfig;
import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.GlobalKTable;
import dev.millrace.streams.kstream.Grouped;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Named;
import dev.millrace.streams.kstream.Produced;
import dev.millrace.streams.kstream.SlidingWindows;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.SessionStore;
import dev.millrace.streams.state.Stores;
import dev.millrace.streams.state.WindowStore;
import dev.millrace.verification.differential.Marked;
import dev.millrace.verification.differential.Transcript;
import dev.millrace.verification.differential.Trial;
import dev.millrace.verification.differential.Trial.Style;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.SplittableRandom;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.utils.Bytes;

/** What a program is written with: a builder, and names, serdes and stores in the trial's style. */
final class Scene {
    static final int SHORTEST_HISTORY_MS = 25;

    StreamsBuilder builder = new StreamsBuilder();
    final Trial trial;
    final Path printed;

    private final Transcript transcript;
    private final SplittableRandom random;
    private final Properties extra = new Properties();
    private Topology topology;
    private KTable<String, String> table;
    private GlobalKTable<String, String> global;
    private int names;

    Scene(Trial trial, Transcript transcript, Path printed) {
        this.trial = trial;
        this.transcript = transcript;
        this.printed = printed;
        this.random = new SplittableRandom(~trial.seed());
    }

    /** Returns the topology of a program that does without the DSL. */
    Topology topology() {
        topology = topology == null ? new Topology() : topology;
        return topology;
    }

    /** Adds a setting to those of the run. The scene is then among them too. */
    void set(String key, Object value) {
        extra.put(key, value);
        extra.put("scene", this);
    }

    /** Starts the builder afresh, under a setting. */
    void beginWith(String key, Object value) {
        set(key, value);
        builder = new StreamsBuilder(new TopologyConfig(new StreamsConfig(
                Map.of("application.id", "app", "bootstrap.servers", "unused:1", "scene", this, key, value))));
    }

    Topology build(Properties settings) {
        settings.putAll(extra);
        return topology == null ? builder.build(settings) : topology;
    }

    /** Whether to spell out the next name or serde. */
    boolean explicit() {
        return trial.style() == Style.MIXED ? random.nextBoolean() : trial.style() == Style.EXPLICIT;
    }

    boolean optimized() {
        return !trial.optimization().equals("none");
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean oneIn(int chances) {
        return below(chances) == 0;
    }

    <T> T anyOf(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    String name() {
        return "n" + ++names;
    }

    Named named() {
        return Named.as(name());
    }

    /** Returns a serde unlike any other, or null for none. */
    Serde<String> serde() {
        return explicit() ? new Marked(name()) : null;
    }

    /** Notes something that user code saw. Each subject's notes are compared in order. */
    void note(String subject, Object... parts) {
        transcript.add("notes of " + subject, Arrays.toString(parts));
    }

    Consumed<String, String> consumed() {
        Consumed<String, String> consumed = trial.style() == Style.INHERITED
                ? Consumed.with(new Marked(name()), new Marked(name()))
                : Consumed.with(serde(), serde());
        return explicit() ? consumed.withName(name()) : consumed;
    }

    KStream<String, String> stream(String topic) {
        return trial.style() == Style.DEFAULT ? builder.stream(topic) : builder.stream(topic, consumed());
    }

    /** Returns the table of the topic "table", the same each time. */
    KTable<String, String> table() {
        if (table == null) {
            if (explicit()) {
                table = builder.table("table", consumed(), store());
            } else {
                table = trial.style() == Style.DEFAULT ? builder.table("table") : builder.table("table", consumed());
            }
        }
        return table;
    }

    boolean hasTable() {
        return table != null;
    }

    /** Returns the global table of the topic "global", the same each time. */
    GlobalKTable<String, String> global() {
        if (global == null) {
            global = explicit()
                    ? builder.globalTable("global", consumed(), Materialized.as(name()))
                    : builder.globalTable("global");
        }
        return global;
    }

    /** Whether to turn the next changelog off, which a run with restarts cannot afford. */
    boolean unlogged() {
        return oneIn(6) && !trial.restarts();
    }

    /** What to add to a retention where a read may reach past it, since Kafka Streams' cache knows of no retention. */
    long cacheLifeMs() {
        return trial.cache() ? Duration.ofDays(1).toMillis() : 0;
    }

    void out(KStream<String, String> stream) {
        if (explicit()) {
            stream.to("out-" + name(), Produced.with(serde(), serde()).withName(name()));
        } else {
            stream.to("out-" + name());
        }
    }

    Grouped<String, String> grouped() {
        return Grouped.with(explicit() ? name() : null, serde(), serde());
    }

    Materialized<String, String, KeyValueStore<Bytes, byte[]>> store() {
        return store(serde());
    }

    <V> Materialized<String, V, KeyValueStore<Bytes, byte[]>> store(Serde<V> values) {
        if (!oneIn(3)) {
            return options(plainStore(), values);
        }
        return options(
                Materialized.as(
                        trial.persistent()
                                ? Stores.persistentTimestampedKeyValueStore(name())
                                : Stores.inMemoryKeyValueStore(name())),
                values);
    }

    <V> Materialized<String, V, WindowStore<Bytes, byte[]>> windowStore(Serde<V> values, long sizeMs, long graceMs) {
        return windowStore(values, sizeMs, graceMs, graceMs > 1_000);
    }

    /** Keeps a little longer than it must, since Kafka Streams overlooks the oldest windows from which it makes new ones. */
    <V> Materialized<String, V, WindowStore<Bytes, byte[]>> slidingStore(Serde<V> values, SlidingWindows windows) {
        return windowStore(
                values, windows.timeDifferenceMs(), windows.timeDifferenceMs() + windows.gracePeriodMs() + 2, true);
    }

    private <V> Materialized<String, V, WindowStore<Bytes, byte[]>> windowStore(
            Serde<V> values, long sizeMs, long graceMs, boolean needsRetention) {
        Duration size = Duration.ofMillis(sizeMs);
        Duration retention = size.plusMillis(graceMs + 30L * below(3));
        if (!oneIn(3)) {
            Materialized<String, V, WindowStore<Bytes, byte[]>> store = plainStore();
            return options(oneIn(2) || needsRetention ? store.withRetention(retention) : store, values);
        }
        return options(
                Materialized.as(
                        trial.persistent()
                                ? Stores.persistentTimestampedWindowStore(name(), retention, size, false)
                                : Stores.inMemoryWindowStore(name(), retention, size, false)),
                values);
    }

    /** Keeps a little longer than it must, since Kafka Streams overlooks the oldest session that a record may extend. */
    <V> Materialized<String, V, SessionStore<Bytes, byte[]>> sessionStore(Serde<V> values, long leastRetentionMs) {
        Duration retention = Duration.ofMillis(leastRetentionMs + 1 + 30L * below(3) + cacheLifeMs());
        if (!oneIn(3)) {
            Materialized<String, V, SessionStore<Bytes, byte[]>> store = plainStore();
            return options(store.withRetention(retention), values);
        }
        return options(
                Materialized.as(
                        trial.persistent()
                                ? Stores.persistentSessionStore(name(), retention)
                                : Stores.inMemorySessionStore(name(), retention)),
                values);
    }

    Materialized<String, String, KeyValueStore<Bytes, byte[]>> versionedStore() {
        return options(
                Materialized.as(Stores.persistentVersionedKeyValueStore(
                        name(), Duration.ofMillis(anyOf(List.of(SHORTEST_HISTORY_MS, 60))))),
                serde());
    }

    private <V, S extends StateStore> Materialized<String, V, S> plainStore() {
        if (explicit()) {
            return Materialized.as(name());
        }
        return oneIn(3) ? Materialized.as(Materialized.StoreType.IN_MEMORY) : Materialized.with(null, null);
    }

    private <V, S extends StateStore> Materialized<String, V, S> options(
            Materialized<String, V, S> store, Serde<V> values) {
        Materialized<String, V, S> typed = store.withKeySerde(serde()).withValueSerde(values);
        Materialized<String, V, S> cached = oneIn(5) ? typed.withCachingDisabled() : typed;
        return unlogged() ? cached.withLoggingDisabled() : cached;
    }

    /** A number that depends only on the parts' text, from which functions take their decisions. */
    static int dice(int sides, Object... parts) {
        return new SplittableRandom(Arrays.toString(parts).hashCode()).nextInt(sides);
    }
}
