package dev.millrace.verification.stores.millrace;

import dev.millrace.streams.Topology;
import dev.millrace.streams.TopologyTestDriver;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.api.ContextualProcessor;
import dev.millrace.streams.processor.api.Record;
import dev.millrace.streams.query.FailureReason;
import dev.millrace.streams.query.Position;
import dev.millrace.streams.query.PositionBound;
import dev.millrace.streams.query.Query;
import dev.millrace.streams.query.QueryConfig;
import dev.millrace.streams.query.RangeQuery;
import dev.millrace.streams.query.VersionedKeyQuery;
import dev.millrace.streams.query.WindowKeyQuery;
import dev.millrace.streams.query.WindowRangeQuery;
import dev.millrace.streams.test.TestRecord;
import dev.millrace.verification.differential.Transcript;
import dev.millrace.verification.stores.Setup;
import dev.millrace.verification.stores.Setup.Kind;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;

/** Runs a setup's calls in a processor on the test driver, and writes down what can be seen. */
public final class StoreRun {
    private static final String STORE = "s";
    private static final int RECORDS = 12;
    private static final int CALLS_A_RECORD = 25;

    private final Setup setup;
    private final Calls calls;
    private final List<String> lines = new ArrayList<>();
    private final Map<String, String> compacted = new TreeMap<>();
    private long storeTime;

    private StoreRun(Setup setup) {
        this.setup = setup;
        this.calls = new Calls(setup, setup.seed());
    }

    public static List<String> of(Setup setup, Path directory) {
        StoreRun run = new StoreRun(setup);
        run.play(directory);
        return run.lines;
    }

    private void play(Path directory) {
        Topology topology = new Topology()
                .addSource(
                        "source",
                        Serdes.String().deserializer(),
                        Serdes.String().deserializer(),
                        "in")
                .addProcessor("calls", Caller::new, "source")
                .addStateStore(new Builders(STORE, setup, this::beneath).build(), "calls");
        Properties settings = new Properties();
        settings.put("application.id", "app");
        settings.put("state.dir", directory.toString());
        try (TopologyTestDriver driver = new TopologyTestDriver(topology, settings)) {
            StateStore store = driver.getAllStateStores().get(STORE);
            lines.add(store.name() + " is persistent: " + store.persistent());
            for (int i = 0; i < RECORDS; i++) {
                Headers headers = new RecordHeaders().add("record", new byte[] {(byte) i});
                driver.createInputTopic("in", new StringSerializer(), new StringSerializer())
                        .pipeInput(new TestRecord<>("k", "v", headers, 2_000L + i));
                driver.createOutputTopic("app-s-changelog", new ByteArrayDeserializer(), new ByteArrayDeserializer())
                        .readRecordsToList()
                        .forEach(this::compact);
                compacted.keySet().removeIf(this::hasExpired);
                // Kafka Streams logs evictions only from a plain store, and its queries fail on a supplier that keeps
                // too little.
                if (setup.kind() != Kind.LRU || setup.shows() == Setup.Format.PLAIN) {
                    compacted.forEach((key, rest) -> lines.add("changelog " + key + " " + rest));
                }
                if (setup.kind() != Kind.KEY_VALUE || setup.shows() == setup.keeps()) {
                    query(store, i);
                }
            }
        }
    }

    /** Kafka Streams' cache decides when writes reach the store beneath. */
    private void beneath(String value) {
        if (!setup.cached()) {
            lines.add("the user's store is given " + value);
        }
    }

    private void query(StateStore store, int offset) {
        for (Query<?> query : calls.queries()) {
            lines.add("query %s of %s gave %s"
                    .formatted(
                            query.getClass().getSimpleName(),
                            calls.arguments(),
                            answer(store, query, PositionBound.unbounded())));
        }
        lines.add(store.getPosition().toString());
        Query<?> fitting = switch (setup.kind()) {
            case KEY_VALUE, LRU -> RangeQuery.withNoBounds();
            case WINDOW, DUPLICATES ->
                WindowKeyQuery.withKeyAndWindowStartRange("a", Instant.EPOCH, Instant.ofEpochSecond(9_999));
            case SESSION -> WindowRangeQuery.withKey("a");
            case VERSIONED -> VersionedKeyQuery.withKey("a");
        };
        for (Position bound :
                List.of(at("in", 0, offset), at("in", 0, offset + 1), at("in", 1, 99), at("other", 0, 0))) {
            lines.add("bound by %s gave %s".formatted(bound, answer(store, fitting, PositionBound.at(bound))));
        }
    }

    private static Position at(String topic, int partition, long offset) {
        return Position.emptyPosition().withComponent(topic, partition, offset);
    }

    private static String answer(StateStore store, Query<?> query, PositionBound bound) {
        try {
            return Answers.text(store.query(query, bound, new QueryConfig(false)));
        } catch (UnsupportedOperationException e) {
            // This is how Kafka Streams' versioned store refuses the queries of a plain one.
            return FailureReason.UNKNOWN_QUERY_TYPE.name();
        } catch (RuntimeException e) {
            return "threw " + e.getClass().getSimpleName();
        }
    }

    /** Keeps what a restore would find. Millrace logs a key once a commit, and no write that the store rejects. */
    private void compact(TestRecord<byte[], byte[]> record) {
        byte[] key = record.key();
        long time = switch (setup.kind()) {
            case KEY_VALUE, LRU -> 0;
            case WINDOW, DUPLICATES -> ByteBuffer.wrap(key).getLong(key.length - 12);
            case SESSION -> ByteBuffer.wrap(key).getLong(key.length - 16);
            case VERSIONED -> record.timestamp();
        };
        storeTime = Math.max(storeTime, time);
        String rest =
                Transcript.show(record.value()) + " at " + record.timestamp() + " " + Transcript.show(record.headers());
        // Rejected writes use up sequence numbers in Kafka Streams, so duplicates are told apart by their order.
        boolean duplicates = setup.kind() == Kind.DUPLICATES;
        String id = time + " " + HexFormat.of().formatHex(key, 0, key.length - (duplicates ? Integer.BYTES : 0));
        if (duplicates || setup.kind() == Kind.VERSIONED) {
            compacted.merge(id, rest, (earlier, later) -> earlier + ", " + later);
        } else {
            compacted.compute(id, (same, earlier) -> record.value() == null ? null : rest);
        }
    }

    private boolean hasExpired(String id) {
        return Long.parseLong(id.substring(0, id.indexOf(' '))) <= storeTime - setup.retentionMs();
    }

    private final class Caller extends ContextualProcessor<String, String, Void, Void> {
        @Override
        public void process(Record<String, String> record) {
            for (int i = 0; i < CALLS_A_RECORD; i++) {
                lines.add(calls.next(context().getStateStore(STORE)));
            }
        }
    }
}
