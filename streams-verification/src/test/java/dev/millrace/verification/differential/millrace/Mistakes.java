package dev.millrace.verification.differential.millrace;

import static dev.millrace.verification.differential.millrace.Processors.STORE;
import static dev.millrace.verification.differential.millrace.Processors.keyValueStore;
import static dev.millrace.verification.differential.millrace.Processors.processor;

import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Named;
import dev.millrace.streams.kstream.Produced;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.processor.api.ProcessorContext;
import java.time.Duration;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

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
                "stream and table of one topic",
                s -> s.out(s.stream("table").merge(s.table().toStream())));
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
