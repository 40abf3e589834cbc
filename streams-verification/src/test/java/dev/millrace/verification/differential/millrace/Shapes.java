package dev.millrace.verification.differential.millrace;

import static dev.millrace.verification.differential.Transcript.show;
import static dev.millrace.verification.differential.millrace.Scene.dice;
import static dev.millrace.verification.differential.millrace.Stateful.aggregate;
import static dev.millrace.verification.differential.millrace.Stateful.count;
import static dev.millrace.verification.differential.millrace.Stateful.groupBy;
import static dev.millrace.verification.differential.millrace.Stateful.groupByKey;
import static dev.millrace.verification.differential.millrace.Stateful.join;
import static dev.millrace.verification.differential.millrace.Stateful.leftJoin;
import static dev.millrace.verification.differential.millrace.Stateful.reduce;
import static dev.millrace.verification.differential.millrace.Stateful.toStream;
import static dev.millrace.verification.differential.millrace.Stateful.toTable;
import static dev.millrace.verification.differential.millrace.Stateless.MOST;
import static dev.millrace.verification.differential.millrace.Stateless.VALUE;
import static dev.millrace.verification.differential.millrace.Stateless.selectKey;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.KGroupedStream;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Printed;
import dev.millrace.streams.kstream.Produced;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.kstream.WindowedSerdes;
import dev.millrace.streams.processor.RecordContext;
import dev.millrace.streams.processor.TimestampExtractor;
import dev.millrace.streams.processor.TopicNameExtractor;
import dev.millrace.streams.processor.api.ContextualProcessor;
import dev.millrace.streams.processor.api.Record;
import dev.millrace.streams.state.TimestampedKeyValueStore;
import dev.millrace.streams.state.ValueAndTimestamp;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.kafka.common.serialization.Serdes;

/** Whole DSL programs: the kinds of source and sink, and the graphs that sharing and optimization act on. */
final class Shapes {
    /** Reads the deserialized value and the partition's time. A negative result drops the record. */
    static final TimestampExtractor EXTRACTOR = (record, partitionTime) -> switch (dice(6, record.value())) {
        case 0 -> -1;
        case 1 -> partitionTime + 1;
        default -> record.timestamp() + dice(10, record.key());
    };

    static final TopicNameExtractor<String, String> ROUTER = new Router();

    private Shapes() {}

    static void define(BiConsumer<String, Consumer<Scene>> add) {
        add.accept("several topics", s -> s.out(s.builder.stream(List.of("b", "a"), s.consumed())));
        add.accept("pattern", s -> s.out(s.builder.stream(Pattern.compile("p-\\d"), s.consumed())));
        add.accept(
                "extractor",
                s -> s.out(Stateful.Windows.tumbling(s)
                        .count(
                                s,
                                groupByKey(s, s.builder.stream("a", s.consumed().withTimestampExtractor(EXTRACTOR))))));
        add.accept("one topic read twice", s -> {
            s.out(s.builder.<String, String>stream("a").filter(MOST));
            s.out(s.builder.<String, String>stream("a").mapValues(VALUE));
        });
        add.accept("through a topic", s -> {
            selectKey(s, s.stream("a")).to("b");
            s.out(count(s, groupByKey(s, s.stream("b"))));
        });
        add.accept("routed sink", s -> s.stream("a").to(ROUTER, Produced.with(s.serde(), s.serde())));
        add.accept(
                "windowed serde",
                s -> s.stream("a")
                        .groupByKey()
                        .windowedBy(TimeWindows.ofSizeWithNoGrace(Duration.ofMillis(10)))
                        .count()
                        .toStream()
                        .to(
                                "out",
                                Produced.with(WindowedSerdes.timeWindowedSerdeFrom(String.class, 10), Serdes.Long())));
        add.accept("print", s -> {
            KStream<String, String> in = s.stream("a");
            Printed<String, String> printed = Printed.toFile(s.printed.toString());
            in.print(
                    s.explicit()
                            ? printed.withLabel("label")
                                    .withName(s.name())
                                    .withKeyValueMapper((key, value) -> value + "<" + key)
                            : printed);
            s.out(in);
        });
        add.accept("depth first", s -> {
            KStream<String, String> in = s.stream("a").flatMapValues(value -> List.of(value + "1", value + "2"));
            in.peek((key, value) -> s.note("order", "left", value)).foreach((key, value) -> s.note("order", "below"));
            s.out(in.peek((key, value) -> s.note("order", "right", value)).merge(in));
        });

        add.accept("source table", s -> s.out(toStream(s, s.table())));
        add.accept(
                "mirrored table",
                s -> s.out(leftJoin(
                        s, s.stream("a"), s.builder.table("table", Consumed.with(Serdes.String(), Serdes.String())))));
        add.accept(
                "write-back",
                s -> s.out(s.stream("a")
                        .groupByKey()
                        .count(Materialized.as("counts"))
                        .toStream()
                        .process(Totaller::new, "counts")
                        .mapValues(count -> "n" + count)));
        add.accept("source table views", s -> s.out(toStream(s, Stateful.filter(s, Stateful.mapValues(s, s.table())))));
        add.accept("source table, joined and streamed", s -> {
            s.out(toStream(s, Stateful.filter(s, s.table())));
            s.out(join(s, s.stream("a"), s.table()));
        });
        add.accept("join to toTable", s -> s.out(leftJoin(s, s.stream("a"), toTable(s, selectKey(s, s.stream("b"))))));
        add.accept("join to its own aggregate", s -> {
            KStream<String, String> in = s.stream("a");
            s.out(leftJoin(s, in, aggregate(s, groupByKey(s, in))));
        });

        add.accept("rekeyed repartition", s -> s.out(selectKey(s, s.stream("a")).repartition()));
        add.accept("rekeyed toTable", s -> s.out(toStream(s, toTable(s, selectKey(s, s.stream("a"))))));
        add.accept("rekeyed joins", s -> {
            KStream<String, String> rekeyed = s.stream("a").selectKey((key, value) -> dice(3, value) == 0 ? "a" : key);
            s.out(join(s, rekeyed, s.table()));
            s.out(leftJoin(s, rekeyed, s.table()));
        });
        add.accept("rekeyed, grouped twice", s -> twice(s, selectKey(s, s.stream("a"))));
        add.accept(
                "rekeyed, mapped, grouped twice",
                s -> twice(s, selectKey(s, s.stream("a")).mapValues(VALUE)));
        add.accept(
                "rekeyed, merged, grouped twice",
                s -> twice(s, selectKey(s, s.stream("a")).merge(selectKey(s, s.stream("b")))));
        add.accept(
                "rekeyed, filtered, grouped",
                s -> s.out(count(s, groupByKey(s, selectKey(s, s.stream("a")).filter(MOST)))));
        add.accept("one grouping, three aggregations", s -> {
            KGroupedStream<String, String> groups = groupBy(s, s.stream("a"));
            s.out(count(s, groups));
            s.out(toStream(s, aggregate(s, groups)));
            s.out(Stateful.Windows.hopping(s).reduce(s, groups));
        });
    }

    private static void twice(Scene s, KStream<String, String> in) {
        s.out(count(s, groupByKey(s, in)));
        s.out(toStream(s, reduce(s, groupByKey(s, in))));
    }

    /** A record, because {@code describe()} prints it. */
    private record Router() implements TopicNameExtractor<String, String> {
        @Override
        public String extract(String key, String value, RecordContext context) {
            return "out-" + context.topic()
                    + dice(3, key, value, context.timestamp(), context.offset(), show(context.headers()));
        }
    }

    /** Writes into the store of the table above it. */
    private static final class Totaller extends ContextualProcessor<String, Long, String, Long> {
        @Override
        public void process(Record<String, Long> record) {
            context().forward(record);
            TimestampedKeyValueStore<String, Long> counts = context().getStateStore("counts");
            if (!record.key().equals("all")) {
                long total = requireNonNullElse(ValueAndTimestamp.getValueOrNull(counts.get("all")), 0L);
                counts.put("all", ValueAndTimestamp.make(total + 1, record.timestamp()));
            }
        }
    }
}
