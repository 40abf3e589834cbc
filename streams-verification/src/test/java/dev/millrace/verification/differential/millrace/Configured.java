package dev.millrace.verification.differential.millrace;

import static dev.millrace.verification.differential.millrace.Processors.STORE;

import dev.millrace.streams.kstream.Grouped;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.processor.PunctuationType;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.api.ContextualProcessor;
import dev.millrace.streams.processor.api.FixedKeyProcessor;
import dev.millrace.streams.processor.api.FixedKeyProcessorContext;
import dev.millrace.streams.processor.api.FixedKeyProcessorSupplier;
import dev.millrace.streams.processor.api.FixedKeyRecord;
import dev.millrace.streams.processor.api.MockProcessorContext;
import dev.millrace.streams.processor.api.Processor;
import dev.millrace.streams.processor.api.ProcessorContext;
import dev.millrace.streams.processor.api.ProcessorSupplier;
import dev.millrace.streams.processor.api.ProcessorWrapper;
import dev.millrace.streams.processor.api.Record;
import dev.millrace.streams.processor.api.WrappedFixedKeyProcessorSupplier;
import dev.millrace.streams.processor.api.WrappedProcessorSupplier;
import dev.millrace.streams.state.BuiltInDslStoreSuppliers;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.StoreBuilder;
import dev.millrace.streams.state.Stores;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Programs that are built under settings, stores that mirror a topic, and the mock context. */
public final class Configured {
    private Configured() {}

    static void define(BiConsumer<String, Consumer<Scene>> add) {
        add.accept("wrapped processors", s -> {
            s.beginWith("processor.wrapper.class", Tracer.class);
            s.builder.addStateStore(Processors.keyValueStore(s));
            KStream<String, String> in = s.stream("a")
                    .filter(Stateless.MOST)
                    .process(Processors.processor(StoreCalls.keyValue(Record::value)), STORE);
            s.out(Stateful.count(s, Stateful.groupBy(s, Stateful.leftJoin(s, Stateless.split(s, in), s.table()))));
        });
        add.accept("stores chosen when building", s -> {
            s.beginWith("dsl.store.suppliers.class", BuiltInDslStoreSuppliers.InMemoryDslStoreSuppliers.class);
            s.out(Stateful.count(s, Stateful.groupByKey(s, s.stream("a"))));
        });
        add.accept("stores with headers", s -> {
            s.beginWith("dsl.store.format", "HEADERS");
            KTable<String, String> table =
                    s.stream("a").groupByKey().reduce((one, other) -> other + one.length(), Materialized.as(STORE));
            s.out(table.toStream());
        });
        add.accept("explicit names", s -> {
            s.beginWith("ensure.explicit.internal.resource.naming", true);
            s.out(s.stream("a")
                    .groupBy(Stateless.KEY, Grouped.as("groups"))
                    .reduce(Stateful.REDUCER, Materialized.as(STORE))
                    .toStream());
        });
        add.accept(
                "read-only store",
                s -> s.topology()
                        .addReadOnlyStateStore(
                                Stores.keyValueStoreBuilder(
                                        Stores.inMemoryKeyValueStore(STORE), Serdes.String(), Serdes.String()),
                                "rows",
                                new StringDeserializer(),
                                new StringDeserializer(),
                                "table",
                                "copier",
                                Copier::new)
                        .addSource("source", "a")
                        .addProcessor("reader", Processors.processor(Configured::read), "source")
                        .connectProcessorAndStateStores("reader", STORE)
                        .addSink("sink", "out", "reader"));
        add.accept(
                "global store of a topology",
                s -> s.topology()
                        .addSource("source", "a")
                        .addProcessor("reader", Processors.processor(Configured::read), "source")
                        .addSink("sink", "out", "reader")
                        .addGlobalStore(
                                Stores.keyValueStoreBuilder(
                                                Stores.inMemoryKeyValueStore(STORE), Serdes.String(), Serdes.String())
                                        .withLoggingDisabled(),
                                "rows",
                                new StringDeserializer(),
                                new StringDeserializer(),
                                "global",
                                "copier",
                                Copier::new));
        add.accept("mock context", s -> {
            MockProcessorContext<String, String> mock = new MockProcessorContext<>();
            StateStore store = Stores.keyValueStoreBuilder(
                            Stores.inMemoryKeyValueStore(STORE), Serdes.String(), Serdes.String())
                    .withLoggingDisabled()
                    .build();
            store.init(mock.getStateStoreContext(), store);
            mock.addStateStore(store);
            mock.schedule(Duration.ofSeconds(1), PunctuationType.STREAM_TIME, now -> {})
                    .cancel();
            s.note(
                    "mock",
                    mock.taskId(),
                    mock.recordMetadata(),
                    mock.scheduledPunctuators().get(0).cancelled(),
                    mock.scheduledPunctuators().get(0).getStartTime());
            s.out(s.stream("a").peek((key, value) -> {
                StoreCalls.keyValue(Record::value).accept(mock, new Record<>(key, value, Scene.dice(99, key, value)));
                mock.forward(new Record<>(key, value, 0), "left");
                s.note(
                        "mock",
                        mock.forwarded("right").stream()
                                .map(sent -> sent.record().value())
                                .toList(),
                        mock.forwarded().size(),
                        mock.committed());
                mock.resetForwards();
                mock.commit();
            }));
        });
    }

    private static void read(ProcessorContext<String, String> context, Record<String, String> record) {
        context.forward(record.withValue(
                context.<KeyValueStore<String, String>>getStateStore(STORE).get(String.valueOf(record.key()))));
    }

    private static final class Copier extends ContextualProcessor<String, String, Void, Void> {
        @Override
        public void process(Record<String, String> record) {
            if (record.key() != null) {
                context().<KeyValueStore<String, String>>getStateStore(STORE).put(record.key(), record.value());
            }
        }
    }

    /** Notes each record that enters any processor. */
    public static final class Tracer implements ProcessorWrapper {
        private Scene scene;

        @Override
        public void configure(Map<String, ?> settings) {
            scene = (Scene) settings.get("scene");
        }

        @Override
        public <KIn, VIn, KOut, VOut> WrappedProcessorSupplier<KIn, VIn, KOut, VOut> wrapProcessorSupplier(
                String name, ProcessorSupplier<KIn, VIn, KOut, VOut> supplier) {
            return new WrappedProcessorSupplier<>() {
                @Override
                public Set<StoreBuilder<?>> stores() {
                    return supplier.stores();
                }

                @Override
                public Processor<KIn, VIn, KOut, VOut> get() {
                    Processor<KIn, VIn, KOut, VOut> inner = supplier.get();
                    return new Processor<>() {
                        @Override
                        public void init(ProcessorContext<KOut, VOut> context) {
                            inner.init(context);
                        }

                        @Override
                        public void process(Record<KIn, VIn> record) {
                            scene.note("traces", name, record.key(), record.timestamp());
                            inner.process(record);
                        }
                    };
                }
            };
        }

        @Override
        public <KIn, VIn, VOut> WrappedFixedKeyProcessorSupplier<KIn, VIn, VOut> wrapFixedKeyProcessorSupplier(
                String name, FixedKeyProcessorSupplier<KIn, VIn, VOut> supplier) {
            return () -> {
                FixedKeyProcessor<KIn, VIn, VOut> inner = supplier.get();
                return new FixedKeyProcessor<>() {
                    @Override
                    public void init(FixedKeyProcessorContext<KIn, VOut> context) {
                        inner.init(context);
                    }

                    @Override
                    public void process(FixedKeyRecord<KIn, VIn> record) {
                        scene.note("traces", name, record.key(), record.timestamp());
                        inner.process(record);
                    }
                };
            };
        }
    }
}
