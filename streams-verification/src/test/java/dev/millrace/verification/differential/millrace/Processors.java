package dev.millrace.verification.differential.millrace;

import static dev.millrace.verification.differential.Transcript.show;
import static dev.millrace.verification.differential.millrace.Scene.dice;

import dev.millrace.streams.AutoOffsetReset;
import dev.millrace.streams.processor.Cancellable;
import dev.millrace.streams.processor.PunctuationType;
import dev.millrace.streams.processor.api.ContextualFixedKeyProcessor;
import dev.millrace.streams.processor.api.ContextualProcessor;
import dev.millrace.streams.processor.api.FixedKeyRecord;
import dev.millrace.streams.processor.api.Processor;
import dev.millrace.streams.processor.api.ProcessorContext;
import dev.millrace.streams.processor.api.ProcessorSupplier;
import dev.millrace.streams.processor.api.Record;
import dev.millrace.streams.state.KeyValueBytesStoreSupplier;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.StoreBuilder;
import dev.millrace.streams.state.Stores;
import dev.millrace.streams.state.ValueAndTimestamp;
import dev.millrace.streams.state.WindowBytesStoreSupplier;
import dev.millrace.verification.differential.Marked;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

/** Programs of the Processor API. */
final class Processors {
    static final String STORE = "store";

    private static final Function<Record<String, String>, String> PLAIN = Record::value;

    /** What a processor does with a record. */
    interface Body extends BiConsumer<ProcessorContext<String, String>, Record<String, String>> {}

    private Processors() {}

    static void define(BiConsumer<String, Consumer<Scene>> add) {
        add.accept("key-value store", s -> single(s, StoreCalls.keyValue(PLAIN), keyValueStore(s)));
        add.accept(
                "timestamped key-value store",
                s -> single(
                        s,
                        StoreCalls.keyValue(Processors::stamped),
                        options(s, Stores.timestampedKeyValueStoreBuilder(keyValues(s, true), keys(s), s.serde()))));
        add.accept(
                "window store",
                s -> single(
                        s,
                        StoreCalls.window(PLAIN, false),
                        Stores.windowStoreBuilder(windows(s, false, false), keys(s), s.serde())));
        add.accept(
                "timestamped window store",
                s -> single(
                        s,
                        StoreCalls.window(Processors::stamped, false),
                        Stores.timestampedWindowStoreBuilder(windows(s, true, false), keys(s), s.serde())));
        add.accept(
                "window store with duplicates",
                s -> single(
                        s,
                        StoreCalls.window(PLAIN, true),
                        Stores.windowStoreBuilder(windows(s, false, true), keys(s), s.serde())));

        add.accept(
                "shared store",
                s -> s.topology()
                        .addSource("first", "a")
                        .addSource("second", "b")
                        .addProcessor("one", processor(StoreCalls.keyValue(PLAIN)), "first")
                        .addProcessor("two", processor(StoreCalls.keyValue(PLAIN)), "second")
                        .addStateStore(keyValueStore(s), "one")
                        .connectProcessorAndStateStores("two", STORE)
                        .addSink("sink", "out", "one")
                        .addSink("other", "out-2", "two"));
        add.accept("store from the supplier", s -> s.out(s.stream("a").process(new Providing(keyValueStore(s)))));
        add.accept("process with a store", s -> {
            s.builder.addStateStore(keyValueStore(s));
            s.out(s.stream("a").process(processor(StoreCalls.keyValue(PLAIN)), STORE));
        });
        add.accept("processValues with a store", s -> {
            s.builder.addStateStore(keyValueStore(s));
            s.out(s.stream("a").processValues(Previous::new, STORE));
        });

        add.accept(
                "named children",
                s -> s.topology()
                        .addSource("source", new Marked("k").deserializer(), new Marked("v").deserializer(), "a", "b")
                        .addProcessor(
                                "router",
                                processor((context, record) -> {
                                    context.forward(record, dice(2, record.key()) == 0 ? "left" : "right");
                                    context.forward(record.withValue("all"));
                                }),
                                "source")
                        .addSink(
                                "right",
                                "out",
                                new Marked("right-k").serializer(),
                                new Marked("right-v").serializer(),
                                "router")
                        .addSink("left", "out", "router", "source")
                        .addSink("routed", Shapes.ROUTER, "router"));
        add.accept(
                "context",
                s -> s.topology()
                        .addSource(AutoOffsetReset.earliest(), Shapes.EXTRACTOR, "listed", "a", "b")
                        .addSource("matched", Pattern.compile("c"))
                        .addProcessor(
                                "reader",
                                processor((context, record) -> context.forward(record.withValue(seen(context)))),
                                "listed",
                                "matched")
                        .addSink("sink", "out", "reader"));
        for (PunctuationType type : PunctuationType.values()) {
            add.accept("punctuation by " + type, s -> {
                s.builder.addStateStore(keyValueStore(s));
                s.out(Stateful.count(
                        s, Stateful.groupByKey(s, s.stream("a").process(() -> new Sweeper(s, type), STORE))));
            });
        }
    }

    static ProcessorSupplier<String, String, String, String> processor(Body body) {
        return () -> new ContextualProcessor<>() {
            @Override
            public void process(Record<String, String> record) {
                body.accept(context(), record);
            }
        };
    }

    static StoreBuilder<?> keyValueStore(Scene s) {
        return options(s, Stores.keyValueStoreBuilder(keyValues(s, false), keys(s), s.serde()));
    }

    private static ValueAndTimestamp<String> stamped(Record<String, String> record) {
        return ValueAndTimestamp.make(record.value(), record.timestamp() + 1);
    }

    private static void single(Scene s, Body body, StoreBuilder<?> store) {
        s.topology()
                .addSource("source", "a")
                .addProcessor("processor", processor(body), "source")
                .addStateStore(store, "processor")
                .addSink("sink", "out", "processor");
    }

    /** Unmarked, so that a prefix of a key is a prefix of its bytes. */
    private static Serde<String> keys(Scene s) {
        return s.explicit() ? Serdes.String() : null;
    }

    private static KeyValueBytesStoreSupplier keyValues(Scene s, boolean timestamped) {
        if (!s.trial.persistent()) {
            return Stores.inMemoryKeyValueStore(STORE);
        }
        return timestamped ? Stores.persistentTimestampedKeyValueStore(STORE) : Stores.persistentKeyValueStore(STORE);
    }

    private static WindowBytesStoreSupplier windows(Scene s, boolean timestamped, boolean duplicates) {
        Duration retention = Duration.ofMillis(40);
        Duration size = Duration.ofMillis(5);
        if (!s.trial.persistent()) {
            return Stores.inMemoryWindowStore(STORE, retention, size, duplicates);
        }
        return timestamped
                ? Stores.persistentTimestampedWindowStore(STORE, retention, size, duplicates)
                : Stores.persistentWindowStore(STORE, retention, size, duplicates);
    }

    private static StoreBuilder<?> options(Scene s, StoreBuilder<?> store) {
        StoreBuilder<?> cached = s.oneIn(2) ? store.withCachingEnabled() : store;
        return s.unlogged() ? cached.withLoggingDisabled() : cached;
    }

    private static String seen(ProcessorContext<String, String> context) {
        return context.applicationId() + " " + context.taskId() + " stream time " + context.currentStreamTimeMs()
                + " wall clock " + context.currentSystemTimeMs() + " "
                + context.recordMetadata().map(at -> at.topic() + "-" + at.partition() + "@" + at.offset());
    }

    private record Providing(StoreBuilder<?> store) implements ProcessorSupplier<String, String, String, String> {
        @Override
        public Processor<String, String, String, String> get() {
            return processor(StoreCalls.keyValue(PLAIN)).get();
        }

        @Override
        public Set<StoreBuilder<?>> stores() {
            return Set.of(store);
        }
    }

    private static final class Previous extends ContextualFixedKeyProcessor<String, String, String> {
        @Override
        public void process(FixedKeyRecord<String, String> record) {
            KeyValueStore<String, String> store = context().getStateStore(STORE);
            context().forward(record.withValue(store.get("of " + record.key())));
            store.put("of " + record.key(), record.value());
        }
    }

    /** Buffers records, and empties the buffer on one schedule. Another has a start, and a third cancels itself. */
    private static final class Sweeper extends ContextualProcessor<String, String, String, String> {
        private final Scene scene;
        private final PunctuationType type;
        private KeyValueStore<String, String> store;
        private Cancellable brief;
        private int briefCalls;

        Sweeper(Scene scene, PunctuationType type) {
            this.scene = scene;
            this.type = type;
        }

        @Override
        public void init(ProcessorContext<String, String> context) {
            super.init(context);
            store = context.getStateStore(STORE);
            long unitMs = type == PunctuationType.STREAM_TIME ? 1 : 10;
            context.schedule(Duration.ofMillis(10 * unitMs), type, this::sweep);
            context.schedule(
                    Instant.ofEpochMilli(33), Duration.ofMillis(17 * unitMs), type, now -> scene.note("anchored", now));
            brief = context.schedule(Duration.ofMillis(7 * unitMs), type, now -> {
                scene.note("brief", now);
                if (++briefCalls == 3) {
                    brief.cancel();
                }
            });
        }

        @Override
        public void process(Record<String, String> record) {
            store.put("of " + record.key(), record.value() + show(record.headers()));
        }

        private void sweep(long now) {
            scene.note("sweeps", now, seen(context()));
            store.put("swept", Long.toString(now));
            for (String entry : Entries.inOrder(store.range("of", "og"))) {
                String key = entry.substring(0, entry.indexOf('='));
                context().forward(new Record<>(key, store.delete(key), now));
            }
        }

        @Override
        public void close() {
            scene.note("closed");
        }
    }
}
