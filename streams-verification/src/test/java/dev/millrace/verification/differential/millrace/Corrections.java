package dev.millrace.verification.differential.millrace;

import static java.time.Duration.ofMillis;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.TopologyTestDriver;
import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.EmitStrategy;
import dev.millrace.streams.kstream.Grouped;
import dev.millrace.streams.kstream.JoinWindows;
import dev.millrace.streams.kstream.Joined;
import dev.millrace.streams.kstream.KGroupedStream;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.SessionWindows;
import dev.millrace.streams.kstream.SlidingWindows;
import dev.millrace.streams.kstream.Suppressed;
import dev.millrace.streams.kstream.Suppressed.BufferConfig;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.kstream.ValueJoiner;
import dev.millrace.streams.processor.api.ContextualFixedKeyProcessor;
import dev.millrace.streams.processor.api.FixedKeyRecord;
import dev.millrace.streams.state.BuiltInDslStoreSuppliers;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.Stores;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Function;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Bytes;

/** Programs that Kafka Streams 4.4 gets wrong, each with its input and the right output. */
public final class Corrections {
    static final ValueJoiner<String, String, String> PLUS = (left, right) -> left + "+" + right;
    private static final SessionWindows SESSIONS = SessionWindows.ofInactivityGapWithNoGrace(ofMillis(10));
    private static final TimeWindows TENS = TimeWindows.ofSizeWithNoGrace(ofMillis(10));
    private static final String UNCACHED = "statestore.cache.max.bytes=0";
    private static final String IN_MEMORY =
            "dsl.store.suppliers.class=" + BuiltInDslStoreSuppliers.InMemoryDslStoreSuppliers.class.getName();
    private static final String OPTIMIZED = "topology.optimization=all";

    /** The input is records as {@code topic:key=value@time}, and the output their keys and values. */
    public record Case(
            String name,
            List<String> settings,
            Function<StreamsBuilder, KStream<?, ?>> program,
            String input,
            String right) {
        @Override
        public String toString() {
            return name;
        }
    }

    private Corrections() {}

    public static List<Case> all() {
        return List.of(
                new Case(
                        "a suppressed session is final once",
                        List.of(),
                        b -> groups(b)
                                .windowedBy(SESSIONS)
                                .count()
                                .suppress(Suppressed.untilWindowCloses(BufferConfig.unbounded()))
                                .toStream(),
                        "a:a=x@0 a:b=x@10 a:a=x@10 a:c=x@99",
                        "a/0-10=2 b/10-10=1"),
                new Case(
                        "a suppressed sliding window is final once",
                        List.of(),
                        b -> groups(b)
                                .windowedBy(SlidingWindows.ofTimeDifferenceWithNoGrace(ofMillis(10)))
                                .count()
                                .suppress(Suppressed.untilWindowCloses(BufferConfig.unbounded()))
                                .toStream(),
                        "a:a=x@20 a:a=x@20 a:c=x@99",
                        "a/10-20=2"),
                new Case(
                        "a session at the end of its retention is extended",
                        List.of(UNCACHED),
                        b -> groups(b).windowedBy(SESSIONS).count().toStream(),
                        "a:a=x@0 a:b=x@10 a:a=x@10",
                        "a/0-0=1 b/10-10=1 a/0-0=null a/0-10=2"),
                new Case(
                        "final windows outlive a jump in time",
                        List.of(UNCACHED),
                        b -> groups(b)
                                .windowedBy(TENS)
                                .emitStrategy(EmitStrategy.onWindowClose())
                                .count()
                                .toStream(),
                        "a:a=x@0 a:b=x@5 a:c=x@999999",
                        "a/0-10=1 b/0-10=1"),
                new Case(
                        "final sessions outlive a jump in time",
                        List.of(),
                        b -> groups(b)
                                .windowedBy(SESSIONS)
                                .emitStrategy(EmitStrategy.onWindowClose())
                                .count()
                                .toStream(),
                        "a:a=x@0 a:b=x@5 a:c=x@999999",
                        "a/0-0=1 b/5-5=1"),
                new Case(
                        "final windows are emitted from memory",
                        List.of(UNCACHED, IN_MEMORY),
                        b -> groups(b)
                                .windowedBy(TENS)
                                .emitStrategy(EmitStrategy.onWindowClose())
                                .count()
                                .toStream(),
                        "a:a=x@0 a:a=x@10 a:a=x@20",
                        "a/0-10=1 a/10-20=1"),
                new Case(
                        "a null key passes a left join's grace period",
                        List.of(),
                        b -> stream(b)
                                .leftJoin(
                                        b.table("b", versions()),
                                        PLUS,
                                        Joined.<String, String, String>as("j").withGracePeriod(ofMillis(5))),
                        "a:null=x@0",
                        "null=x+null"),
                new Case(
                        "one topic is a stream and a table",
                        List.of(),
                        b -> stream(b)
                                .leftJoin(
                                        b.table("a", Consumed.with(Serdes.String(), Serdes.ByteArray())),
                                        (value, row) -> value + "+" + (row == null ? null : row.length)),
                        "a:a=one@0 a:a=three@1",
                        "a=one+3 a=three+5"),
                new Case(
                        "a repartition stays below processValues",
                        List.of(OPTIMIZED),
                        b -> stream(b)
                                .selectKey((key, value) -> "k")
                                .processValues(Measurer::new)
                                .groupByKey(Grouped.with(Serdes.String(), Serdes.Integer()))
                                .reduce(Integer::sum)
                                .toStream(),
                        "a:a=one@0 a:b=three@1",
                        "k=3 k=8"),
                new Case(
                        "two aggregations share a repartition above a filter",
                        List.of(OPTIMIZED),
                        b -> {
                            KStream<String, String> kept =
                                    stream(b).selectKey((key, value) -> "k").filter((key, value) -> value != null);
                            kept.groupByKey().reduce(PLUS::apply);
                            return kept.groupByKey().count().toStream();
                        },
                        "a:a=x@0 a:b=y@1",
                        "k=1 k=2"),
                new Case(
                        "an optimized left self-join keeps null keys",
                        List.of(OPTIMIZED),
                        b -> {
                            KStream<String, String> both = stream(b);
                            return both.leftJoin(both, PLUS, JoinWindows.ofTimeDifferenceWithNoGrace(ofMillis(5)));
                        },
                        "a:null=x@0",
                        "null=x+null"),
                new Case(
                        "an optimized self-join keeps to its window",
                        List.of(OPTIMIZED),
                        b -> {
                            KStream<String, String> both = stream(b);
                            return both.join(
                                    both,
                                    PLUS,
                                    JoinWindows.ofTimeDifferenceWithNoGrace(ofMillis(5))
                                            .before(ofMillis(-1)));
                        },
                        "a:a=x@10 a:a=y@12",
                        "a=x+y"),
                new Case(
                        "a new aggregate has no old value",
                        List.of(UNCACHED),
                        b -> rows(groups(b).count()),
                        "a:a=x@0 a:b=x@1",
                        "all=1 all=2"),
                new Case(
                        "an updated session has its old value",
                        List.of(UNCACHED),
                        b -> rows(groups(b).windowedBy(SESSIONS).count()),
                        "a:a=x@0 a:a=x@0",
                        "all=1 all=1"),
                new Case(
                        "a suppressed update's old value is the last one emitted",
                        List.of(),
                        b -> b.<String, String>table("a")
                                .suppress(Suppressed.untilTimeLimit(ofMillis(10), BufferConfig.unbounded()))
                                .groupBy((key, value) -> KeyValue.pair(value, value))
                                .count()
                                .toStream(),
                        "a:a=x@0 a:b=z@10 a:a=y@11 a:a=w@12 a:c=z@30",
                        "x=1 z=1 x=0 w=1"),
                new Case(
                        "a sliding window has the record at its start",
                        List.of(UNCACHED),
                        b -> slidingCount(b, 1),
                        Likenesses.AT_THE_START,
                        Likenesses.WITH_THE_START),
                new Case(
                        "a late record opens a sliding window",
                        List.of(UNCACHED),
                        b -> slidingCount(b, 2),
                        Likenesses.LATE,
                        Likenesses.WITH_THE_LATE),
                new Case(
                        "a stored join's old value is the last one emitted",
                        List.of(UNCACHED),
                        b -> {
                            KTable<String, String> table = b.table("a");
                            return table.join(table.mapValues(value -> value), PLUS, Materialized.as("joined"))
                                    .groupBy((key, value) -> KeyValue.pair(value, value))
                                    .count()
                                    .toStream();
                        },
                        "a:a=x@0 a:a=y@1",
                        "x+x=1 x+x=1 x+x=0 y+y=1 y+y=1"),
                new Case(
                        "a deleted version hides older ones",
                        List.of(),
                        b -> stream(b).leftJoin(b.table("b", versions()), PLUS),
                        "b:a=new@50 b:a=null@50 b:a=old@10 a:a=x@60",
                        "a=x+null"));
    }

    /** Gives the output, or the simple name of the exception. */
    public static String run(Case program, Path directory) {
        Properties settings = new Properties();
        settings.put("state.dir", directory.toString());
        settings.put("default.key.serde", Serdes.StringSerde.class);
        settings.put("default.value.serde", Serdes.StringSerde.class);
        program.settings().forEach(setting -> settings.put(setting.split("=", 2)[0], setting.split("=", 2)[1]));
        List<String> output = new ArrayList<>();
        try {
            StreamsBuilder builder = new StreamsBuilder();
            program.program().apply(builder).foreach((key, value) -> output.add(Entries.text(key) + "=" + value));
            try (TopologyTestDriver driver = new TopologyTestDriver(builder.build(settings), settings)) {
                for (String record : program.input().split(" ", -1)) {
                    String[] parts = record.split("[:=@]", -1);
                    driver.createInputTopic(parts[0], new StringSerializer(), new StringSerializer())
                            .pipeInput(orNull(parts[1]), orNull(parts[2]), Long.parseLong(parts[3]));
                }
            }
            return String.join(" ", output);
        } catch (RuntimeException e) {
            return e.getClass().getSimpleName();
        }
    }

    private static String orNull(String text) {
        return text.equals("null") ? null : text;
    }

    static KStream<?, ?> slidingCount(StreamsBuilder builder, long differenceMs) {
        return groups(builder)
                .windowedBy(SlidingWindows.ofTimeDifferenceWithNoGrace(ofMillis(differenceMs)))
                .count()
                .toStream();
    }

    static KStream<String, String> stream(StreamsBuilder builder) {
        return builder.stream("a", Consumed.with(Serdes.String(), Serdes.String()));
    }

    private static KGroupedStream<String, String> groups(StreamsBuilder builder) {
        return stream(builder).groupByKey();
    }

    static Materialized<String, String, KeyValueStore<Bytes, byte[]>> versions() {
        return Materialized.as(Stores.persistentVersionedKeyValueStore("versions", ofMillis(100)));
    }

    /** Counts a table's rows. */
    private static KStream<String, Long> rows(KTable<?, Long> table) {
        return table.groupBy((key, count) -> KeyValue.pair("all", "row"))
                .count()
                .toStream();
    }

    private static final class Measurer extends ContextualFixedKeyProcessor<String, String, Integer> {
        @Override
        public void process(FixedKeyRecord<String, String> record) {
            context().forward(record.withValue(record.value().length()));
        }
    }
}
