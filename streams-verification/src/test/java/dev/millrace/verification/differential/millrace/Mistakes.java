package dev.millrace.verification.differential.millrace;

import static dev.millrace.verification.differential.millrace.Processors.STORE;
import static dev.millrace.verification.differential.millrace.Processors.keyValueStore;
import static dev.millrace.verification.differential.millrace.Processors.processor;

import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.EmitStrategy;
import dev.millrace.streams.kstream.JoinWindows;
import dev.millrace.streams.kstream.Joined;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Named;
import dev.millrace.streams.kstream.Produced;
import dev.millrace.streams.kstream.SessionWindows;
import dev.millrace.streams.kstream.StreamJoined;
import dev.millrace.streams.kstream.Suppressed;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.kstream.UnlimitedWindows;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.processor.api.ProcessorContext;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.SessionStore;
import dev.millrace.streams.state.Stores;
import java.time.Duration;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;

/** Programs that fail, while they are built or at some record. */
final class Mistakes {
    private Mistakes() {}

    static void define(BiConsumer<String, Consumer<Scene>> add) {
        add.accept("one name twice", s -> s.topology().addSource("x", "a").addSink("x", "out", "x"));
        add.accept("unknown parent", s -> s.topology().addSource("x", "a").addSink("y", "out", "z"));
        add.accept(
                "sink as a parent",
                s -> s.topology().addSource("x", "a").addSink("y", "out", "x").addSink("z", "out", "y"));
        add.accept(
                "one topic in two sources",
                s -> s.topology().addSource("x", "a").addSource("y", "a"));
        add.accept(
                "pattern over a topic", s -> s.topology().addSource("x", "a").addSource("y", Pattern.compile("[a-z]")));
        add.accept("store for no such processor", s -> s.topology().addStateStore(keyValueStore(s), "x"));
        add.accept("illegal name", s -> s.stream("a").filter(Stateless.MOST, Named.as("a b")));
        add.accept(
                "stream of a global table's topic",
                s -> s.out(s.stream("global").join(s.global(), (key, value) -> key, Stateful.JOINER)));
        add.accept("generated name", s -> {
            s.beginWith("ensure.explicit.internal.resource.naming", true);
            s.stream("a").groupByKey().count();
        });
        add.accept("versioned global table", s -> s.builder.globalTable("global", s.versionedStore()));
        add.accept("suppressed versioned table", s -> Windowing.forAWhile(s, Tables.versioned(s, "a")));
        add.accept(
                "suppression without windows",
                s -> s.stream("a")
                        .selectKey((key, value) -> (Windowed<String>) null)
                        .toTable()
                        .suppress(Suppressed.untilWindowCloses(Suppressed.BufferConfig.unbounded())));
        add.accept(
                "full buffer",
                s -> s.builder
                        .<String, String>table(
                                "table",
                                Materialized.<String, String, KeyValueStore<Bytes, byte[]>>as(STORE)
                                        .withCachingDisabled())
                        .suppress(Suppressed.untilTimeLimit(
                                Duration.ofDays(1),
                                Suppressed.BufferConfig.maxRecords(2).shutDownWhenFull())));
        add.accept(
                "grace without versions",
                s -> s.stream("a")
                        .join(
                                s.table(),
                                Stateful.JOINER,
                                Joined.<String, String, String>as("j").withGracePeriod(Duration.ofMillis(5))));
        add.accept(
                "grace beyond the history",
                s -> s.stream("a")
                        .join(
                                Tables.versioned(s, "table"),
                                Stateful.JOINER,
                                Joined.<String, String, String>as("j").withGracePeriod(Duration.ofDays(1))));
        add.accept(
                "final unlimited windows",
                s -> s.stream("a")
                        .groupByKey()
                        .windowedBy(UnlimitedWindows.of())
                        .emitStrategy(EmitStrategy.onWindowClose()));
        add.accept(
                "short session retention",
                s -> s.stream("a")
                        .groupByKey()
                        .windowedBy(SessionWindows.ofInactivityGapWithNoGrace(Duration.ofDays(1)))
                        .count(Materialized.<String, Long, SessionStore<Bytes, byte[]>>as(STORE)
                                .withRetention(Duration.ofMillis(1))));
        add.accept(
                "empty join window",
                s -> JoinWindows.ofTimeDifferenceWithNoGrace(Duration.ofMillis(1))
                        .before(Duration.ofMillis(-2)));
        add.accept(
                "join store without duplicates",
                s -> s.stream("a")
                        .join(
                                s.stream("b"),
                                Stateful.JOINER,
                                JoinWindows.ofTimeDifferenceWithNoGrace(Duration.ofMillis(1)),
                                StreamJoined.<String, String, String>as("j")
                                        .withThisStoreSupplier(Stores.inMemoryWindowStore(
                                                STORE, Duration.ofMillis(2), Duration.ofMillis(2), false))));
        add.accept(
                "two unnamed re-keyed cogroup inputs",
                s -> s.stream("a")
                        .groupBy(Stateless.KEY)
                        .cogroup(Stateful.AGGREGATOR)
                        .cogroup(s.stream("b").groupBy(Stateless.KEY), Stateful.AGGREGATOR)
                        .aggregate(Stateful.EMPTY));
        add.accept(
                "connected global store",
                s -> s.out(s.stream("a")
                        .process(
                                processor(ProcessorContext::forward),
                                s.builder
                                        .globalTable("global", Materialized.as(STORE))
                                        .queryableStoreName())));
        add.accept("unknown store", s -> s.out(s.stream("a").process(processor(ProcessorContext::forward), STORE)));
        add.accept("one store name twice", s -> {
            s.stream("a").groupByKey().count(Materialized.as(STORE));
            s.stream("b").groupByKey().count(Materialized.as(STORE));
        });
        add.accept(
                "advance beyond the size",
                s -> s.stream("a")
                        .groupByKey()
                        .windowedBy(TimeWindows.ofSizeWithNoGrace(Duration.ofMillis(5))
                                .advanceBy(Duration.ofMillis(6))));

        add.accept("unconnected store", s -> {
            s.builder.addStateStore(keyValueStore(s));
            s.out(s.stream("a").process(processor((context, record) -> context.getStateStore(STORE))));
        });
        add.accept(
                "unknown child",
                s -> s.out(s.stream("a").process(processor((context, record) -> context.forward(record, "x")))));
        add.accept("failing global store without its handler", s -> Failures.failingGlobalStore(s, false));
        add.accept("failing function", s -> s.out(s.stream("a").mapValues(value -> value.trim())));
        add.accept(
                "wrong deserializer",
                s -> s.builder.stream("a", Consumed.with(Serdes.String(), Serdes.Long()))
                        .to("out"));
        add.accept(
                "wrong serializer", s -> s.stream("a").mapValues(value -> 1L).to("out", Produced.valueSerde(wrong())));
    }

    @SuppressWarnings("unchecked")
    private static Serde<Long> wrong() {
        return (Serde<Long>) (Serde<?>) Serdes.String();
    }
}
