package dev.millrace.verification.stores.millrace;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.Topology;
import dev.millrace.streams.TopologyTestDriver;
import dev.millrace.streams.kstream.JoinWindows;
import dev.millrace.streams.kstream.KGroupedStream;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Produced;
import dev.millrace.streams.kstream.SessionWindows;
import dev.millrace.streams.kstream.SlidingWindows;
import dev.millrace.streams.kstream.StreamJoined;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.state.BuiltInDslStoreSuppliers;
import dev.millrace.streams.state.DslKeyValueParams;
import dev.millrace.streams.state.DslSessionParams;
import dev.millrace.streams.state.DslStoreSuppliers;
import dev.millrace.streams.state.DslWindowParams;
import dev.millrace.streams.state.KeyValueBytesStoreSupplier;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.SessionBytesStoreSupplier;
import dev.millrace.streams.state.SessionStore;
import dev.millrace.streams.state.WindowBytesStoreSupplier;
import dev.millrace.streams.state.WindowStore;
import dev.millrace.verification.differential.Event;
import dev.millrace.verification.stores.Setup;
import dev.millrace.verification.stores.Setup.Format;
import dev.millrace.verification.stores.Setup.Kind;
import dev.millrace.verification.stores.Setup.Place;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Runs the DSL's stateful operators on stores from a user's {@link DslStoreSuppliers}, and writes down what it was asked for. */
public final class DslRun implements DslStoreSuppliers {
    private static final Duration SPAN = Duration.ofMillis(10);
    private static final Duration GRACE = Duration.ofSeconds(1);

    private final Set<String> asked = new TreeSet<>();
    private final Builders builders = new Builders(
            "unused", new Setup(Kind.KEY_VALUE, Place.USERS_MEMORY, Format.PLAIN, Format.PLAIN, false, 0), value -> {});

    private DslRun() {}

    public static List<String> of(boolean cached, Path directory) {
        DslRun suppliers = new DslRun();
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "state.dir",
                directory.toString(),
                "default.key.serde",
                Serdes.StringSerde.class,
                "default.value.serde",
                Serdes.StringSerde.class,
                "statestore.cache.max.bytes",
                cached ? 1 << 20 : 0));
        List<String> lines = new ArrayList<>();
        try (TopologyTestDriver driver = new TopologyTestDriver(suppliers.topology(), settings)) {
            Random random = new Random(1);
            for (int i = 0; i < 200; i++) {
                driver.createInputTopic(
                                random.nextBoolean() ? "a" : "b", new StringSerializer(), new StringSerializer())
                        .pipeInput(Event.KEYS.get(random.nextInt(3)), "v" + i, 100L + 2L * i - random.nextInt(30));
            }
            for (String topic : List.of("table", "windows", "sliding", "sessions", "joined")) {
                driver.createOutputTopic(topic, new StringDeserializer(), new StringDeserializer())
                        .readRecordsToList()
                        .forEach(record -> lines.add(
                                topic + " " + record.key() + "=" + record.value() + " at " + record.timestamp()));
            }
        }
        lines.addAll(suppliers.asked);
        return lines;
    }

    @Override
    public KeyValueBytesStoreSupplier keyValueStore(DslKeyValueParams params) {
        asked.add(params.name() + " " + params.dslStoreFormat());
        return builders.users(
                KeyValueBytesStoreSupplier.class,
                BuiltInDslStoreSuppliers.IN_MEMORY.keyValueStore(params),
                KeyValueStore.class);
    }

    @Override
    public WindowBytesStoreSupplier windowStore(DslWindowParams params) {
        asked.add(List.of(
                        params.name(),
                        params.retentionPeriod(),
                        params.windowSize(),
                        params.retainDuplicates(),
                        params.isSlidingWindow(),
                        params.emitStrategy().type(),
                        params.dslStoreFormat())
                .toString());
        return builders.users(
                WindowBytesStoreSupplier.class,
                BuiltInDslStoreSuppliers.IN_MEMORY.windowStore(params),
                WindowStore.class);
    }

    @Override
    public SessionBytesStoreSupplier sessionStore(DslSessionParams params) {
        asked.add(List.of(
                        params.name(),
                        params.retentionPeriod(),
                        params.emitStrategy().type(),
                        params.storeFormat())
                .toString());
        return builders.users(
                SessionBytesStoreSupplier.class,
                BuiltInDslStoreSuppliers.IN_MEMORY.sessionStore(params),
                SessionStore.class);
    }

    private Topology topology() {
        StreamsBuilder builder = new StreamsBuilder();
        KStream<String, String> a = builder.stream("a");
        KStream<String, String> b = builder.stream("b");
        KGroupedStream<String, String> groups = a.groupByKey();
        out(groups.count(Materialized.as(this)), "table");
        out(groups.windowedBy(TimeWindows.ofSizeAndGrace(SPAN, GRACE)).count(Materialized.as(this)), "windows");
        out(
                groups.windowedBy(SlidingWindows.ofTimeDifferenceAndGrace(SPAN, GRACE))
                        .count(Materialized.as(this)),
                "sliding");
        out(
                groups.windowedBy(SessionWindows.ofInactivityGapAndGrace(SPAN, GRACE))
                        .count(Materialized.as(this)),
                "sessions");
        a.join(
                        b,
                        (String left, String right) -> left + right,
                        JoinWindows.ofTimeDifferenceAndGrace(SPAN, GRACE),
                        StreamJoined.<String, String, String>with(this))
                .to("joined");
        return builder.build();
    }

    private static <K> void out(KTable<K, Long> table, String topic) {
        table.toStream()
                .map((key, count) -> KeyValue.pair(Answers.text(key), String.valueOf(count)))
                .to(topic, Produced.with(Serdes.String(), Serdes.String()));
    }
}
