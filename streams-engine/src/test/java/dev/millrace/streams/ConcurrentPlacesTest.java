package dev.millrace.streams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.internal.plan.Subtopology;
import dev.millrace.streams.internal.state.WorkerState;
import dev.millrace.streams.internal.task.CallThreads;
import dev.millrace.streams.internal.task.Hold;
import dev.millrace.streams.internal.task.Output;
import dev.millrace.streams.internal.task.Start;
import dev.millrace.streams.internal.task.Surroundings;
import dev.millrace.streams.internal.task.Task;
import dev.millrace.streams.internal.task.UserSensors;
import dev.millrace.streams.kstream.JoinWindows;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Suppressed;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.processor.PunctuationType;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.processor.api.ContextualFixedKeyProcessor;
import dev.millrace.streams.processor.api.FixedKeyProcessorContext;
import dev.millrace.streams.processor.api.FixedKeyRecord;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.Stores;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Wherever {@code mapValuesConcurrently} stands, and in whatever order its calls end, each commit of a task holds just
 * what {@code mapValues} gives for the same records: output, changelogs, offsets and their metadata.
 */
class ConcurrentPlacesTest {
    private static final int RECORDS = 300;
    private static final int SEEDS = Integer.getInteger("seeds", 8);
    private static final Duration WINDOW = Duration.ofMillis(100);

    @TempDir
    Path directory;

    private int runs;

    enum Place {
        ABOVE_STATE(true),
        BELOW_A_FLAT_MAP_AND_A_MERGE(true),
        TWICE_IN_A_ROW(true),
        ABOVE_A_TABLE_JOIN(true),
        ON_ONE_SIDE_OF_A_JOIN(true),
        ABOVE_EXPIRING_STATE(true),
        BELOW_EXPIRING_STATE(false),
        BELOW_A_PROCESSOR(false),
        BELOW_A_CACHED_TABLE(false),
        BELOW_FINAL_RESULTS(false),
        BELOW_A_TABLE_JOIN(false),
        AROUND_STATE(false),
        BELOW_A_HUGE_RECORD(false),
        WITHIN_ONE_STORE(false);

        /** Whether a commit leaves the calls under way. */
        final boolean neverWaits;

        Place(boolean neverWaits) {
            this.neverWaits = neverWaits;
        }

        KStream<String, String> build(StreamsBuilder builder, UnaryOperator<KStream<String, String>> call) {
            KStream<String, String> in = builder.stream("in");
            return switch (this) {
                case ABOVE_STATE -> remember(builder, call.apply(in), "a");
                case BELOW_A_FLAT_MAP_AND_A_MERGE ->
                    call.apply(in.flatMapValues(value -> Collections.nCopies(value.hashCode() % 3, value))
                                    .merge(builder.stream("other")))
                            .merge(in);
                case TWICE_IN_A_ROW -> call.apply(call.apply(in).merge(in.filter((key, value) -> value.endsWith("1"))));
                case ABOVE_A_TABLE_JOIN -> call.apply(in).leftJoin(builder.table("other"), (one, row) -> one + row);
                case ON_ONE_SIDE_OF_A_JOIN ->
                    call.apply(in)
                            .outerJoin(
                                    builder.stream("other"),
                                    (one, other) -> one + other,
                                    JoinWindows.ofTimeDifferenceWithNoGrace(WINDOW));
                case ABOVE_EXPIRING_STATE -> expiring(call.apply(in));
                case BELOW_EXPIRING_STATE -> call.apply(expiring(in));
                case BELOW_A_PROCESSOR -> call.apply(remember(builder, in, "a"));
                case BELOW_A_CACHED_TABLE -> call.apply(last(call.apply(last(in, "a")), "b"));
                case BELOW_FINAL_RESULTS ->
                    call.apply(in.groupByKey()
                            .windowedBy(TimeWindows.ofSizeWithNoGrace(WINDOW))
                            .reduce(String::concat)
                            .suppress(Suppressed.untilWindowCloses(Suppressed.BufferConfig.unbounded()))
                            .toStream((window, value) -> window.key()));
                case BELOW_A_TABLE_JOIN -> call.apply(in.leftJoin(builder.table("other"), (one, row) -> one + row));
                case AROUND_STATE -> remember(builder, call.apply(remember(builder, call.apply(in), "a")), "b");
                case BELOW_A_HUGE_RECORD ->
                    call.apply(call.apply(in)
                            .flatMapValues(value -> Collections.nCopies(value.startsWith("150") ? 4_500 : 1, value)));
                case WITHIN_ONE_STORE ->
                    call.apply(remember(builder, in, "a")).processValues(() -> new Memory("a"), "a");
            };
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyCommitIsThatOfMapValues(Place place) {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random dice = new Random(seed);
            Calls calls = new Calls(dice);
            List<Commit> commits = new ArrayList<>();
            try (Run run = new Run(
                    place, seed, calls, stream -> stream.mapValuesConcurrently((key, value) -> value + "!", 8))) {
                while (run.task.processed() < run.records) {
                    long before = run.task.processed();
                    run.task.process(place == Place.ABOVE_EXPIRING_STATE ? 1 : 1 + dice.nextInt(5));
                    calls.endSome();
                    // A commit between a record and the deletions before it has no counterpart to compare with.
                    boolean comparable = place != Place.ABOVE_EXPIRING_STATE || run.task.processed() > before;
                    if ((comparable && dice.nextInt(15) == 0) || run.task.processed() == run.records) {
                        int paused = calls.pauses;
                        commits.add(run.commit());
                        assertThat(place.neverWaits ? calls.pauses : paused).isEqualTo(paused);
                    }
                }
            }
            assertThat(calls.mostAtOnce > 1).as("whether calls overlapped").isEqualTo(place != Place.WITHIN_ONE_STORE);

            try (Run plain = new Run(place, seed, calls, stream -> stream.mapValues(value -> value + "!"))) {
                for (Commit commit : commits) {
                    while (plain.task.processed() < commit.processed) {
                        plain.task.process(1);
                    }
                    assertThat(commit).as("seed %d", seed).isEqualTo(plain.commit());
                }
            }
            assertThat(commits).anyMatch(commit -> commit.sent.containsKey("out"));
        }
    }

    @Test
    void whatWaitsBehindOneSlowCallIsBounded() {
        Calls calls = new Calls(new Random(0));
        int[] made = {0};
        UnaryOperator<KStream<String, String>> oneCallBesideMany = stream -> {
            KStream<String, String> many = stream.flatMapValues(value -> Collections.nCopies(1_000, value));
            return many.filter((key, value) -> made[0]++ == 0)
                    .mapValuesConcurrently((key, value) -> value, 8)
                    .merge(many);
        };
        try (Run run = new Run(Place.ABOVE_STATE, 0, calls, oneCallBesideMany)) {
            assertThat(run.task.process(16)).isZero();
            assertThat(made[0]).isBetween(1_000, 10_000);
        }
    }

    /** Its calls are made within the commit, which only the worker's ration keeps short. */
    @Test
    void aCachedTableAboveTakesNoMoreRecordsThanTheTaskIsAllowed() {
        UnaryOperator<KStream<String, String>> call = stream -> stream.mapValuesConcurrently((key, value) -> value, 8);
        try (Run run = new Run(Place.BELOW_A_CACHED_TABLE, 0, new Calls(new Random(0)), call)) {
            run.task.process(3);

            assertThat(run.commit().processed).isEqualTo(3);
        }
    }

    private static KStream<String, String> expiring(KStream<String, String> stream) {
        return stream.groupByKey()
                .reduce(
                        String::concat,
                        Materialized.<String, String, KeyValueStore<Bytes, byte[]>>as("a")
                                .withTimeToLive(WINDOW)
                                .withCachingDisabled())
                .toStream();
    }

    private static KStream<String, String> last(KStream<String, String> stream, String store) {
        return stream.groupByKey()
                .reduce((old, value) -> old.hashCode() + value, Materialized.as(store))
                .toStream();
    }

    private static KStream<String, String> remember(
            StreamsBuilder builder, KStream<String, String> stream, String store) {
        builder.addStateStore(
                Stores.keyValueStoreBuilder(Stores.inMemoryKeyValueStore(store), Serdes.String(), Serdes.String()));
        return stream.processValues(() -> new Memory(store), store);
    }

    /** Its results depend on all that it has seen, on the clocks and the offset that it is shown, and on its punctuator. */
    private static final class Memory extends ContextualFixedKeyProcessor<String, String, String> {
        private final String name;
        private KeyValueStore<String, String> store;
        private FixedKeyRecord<String, String> last;

        Memory(String name) {
            this.name = name;
        }

        @Override
        public void init(FixedKeyProcessorContext<String, String> context) {
            super.init(context);
            store = context.getStateStore(name);
            context.schedule(Duration.ofMillis(400), PunctuationType.STREAM_TIME, now -> {
                if (last != null) {
                    context.forward(last.withValue("tick " + now + store.get(last.key())));
                }
            });
        }

        @Override
        public void process(FixedKeyRecord<String, String> record) {
            last = record;
            store.put(record.key(), "" + (store.get(record.key()) + record.value()).hashCode());
            long offset = context().recordMetadata().orElseThrow().offset();
            context()
                    .forward(record.withValue(
                            store.get(record.key()) + "@" + context().currentStreamTimeMs() + "#" + offset));
        }
    }

    private record Commit(
            long processed, Map<String, List<String>> sent, Map<TopicPartition, OffsetAndMetadata> offsets) {}

    /** Makes the calls on the test's thread, late and in any order. */
    private static final class Calls implements CallThreads {
        private final Random dice;
        private final List<Runnable> started = new ArrayList<>();
        private int mostAtOnce;
        private int pauses;

        Calls(Random dice) {
            this.dice = dice;
        }

        void endSome() {
            for (int left = dice.nextInt(3); left > 0 && !started.isEmpty(); left--) {
                started.remove(dice.nextInt(started.size())).run();
            }
        }

        @Override
        public void start(Runnable work) {
            started.add(work);
            mostAtOnce = Math.max(mostAtOnce, started.size());
        }

        @Override
        public long nanoTime() {
            return 0;
        }

        @Override
        public void pause() {
            assertThat(started)
                    .as("the calls that the task could be waiting for")
                    .isNotEmpty();
            pauses++;
            endSome();
        }

        @Override
        public void wake() {}

        @Override
        public boolean close() {
            return true;
        }
    }

    /** One task with all its input at hand. */
    private final class Run implements Output, AutoCloseable {
        private final WorkerState state;
        private final Task task;
        private Map<String, List<String>> sent = new TreeMap<>();
        private int records;

        Run(Place place, int seed, Calls calls, UnaryOperator<KStream<String, String>> call) {
            StreamsBuilder builder = new StreamsBuilder();
            place.build(builder, call).to("out");
            StreamsConfig config = new StreamsConfig(Map.of(
                    "application.id", "app",
                    "bootstrap.servers", "localhost:9092",
                    "dsl.store.suppliers.class",
                            "dev.millrace.streams.state.BuiltInDslStoreSuppliers$InMemoryDslStoreSuppliers",
                    "default.key.serde", Serdes.StringSerde.class,
                    "default.value.serde", Serdes.StringSerde.class));
            Subtopology nodes = Plans.of(builder.build(), config).merged();
            state = new WorkerState(config);
            task = new Task(
                    new TaskId(0, 0),
                    nodes,
                    directory.resolve("run" + runs++),
                    new Surroundings(config, new UserSensors(new Metrics()), state, this, Map.of(), () -> calls),
                    0);
            if (seed % 2 == 1) {
                task.keep(new Hold(false, failure -> {
                    throw failure;
                }));
            }
            Map<TopicPartition, Start> starts = new LinkedHashMap<>();
            nodes.sources()
                    .forEach(source -> source.topics()
                            .forEach(topic -> starts.put(
                                    new TopicPartition(topic, 0), new Start(new OffsetAndMetadata(0), false))));
            task.start(starts);
            Random dice = new Random(seed);
            task.inputs().forEach(input -> {
                input.brokerLag(0);
                for (int offset = 0; offset < RECORDS; offset++, records++) {
                    input.add(
                            List.of(recordAt(input.partition().topic(), offset, dice)),
                            new OffsetAndMetadata(offset + 1));
                }
            });
        }

        Commit commit() {
            task.emit();
            task.state().log();
            Commit commit = new Commit(task.processed(), sent, new HashMap<>(task.offsetsToCommit()));
            task.committed(Map.of());
            sent = new TreeMap<>();
            return commit;
        }

        @Override
        public Destination topic(String name) {
            return new Destination() {
                @Override
                public int partitionCount() {
                    return 1;
                }

                @Override
                public void send(
                        Integer partition, byte[] key, byte[] value, long time, Headers headers, Refusal refusal) {
                    sent.computeIfAbsent(name, none -> new ArrayList<>())
                            .add(text(key) + "=" + text(value) + " at " + time + List.of(headers.toArray()));
                }
            };
        }

        @Override
        public Destination changelog(TopicPartition partition) {
            return topic(partition.topic());
        }

        @Override
        public void flush() {}

        @Override
        public boolean hasFailed() {
            return false;
        }

        @Override
        public void close() {
            task.abandon();
            state.close();
        }
    }

    private static ConsumerRecord<byte[], byte[]> recordAt(String topic, int offset, Random dice) {
        byte[] value = Integer.toString(offset).getBytes(StandardCharsets.UTF_8);
        byte[] key = {(byte) ('a' + dice.nextInt(12))};
        long time = offset * 10L + dice.nextInt(40);
        return new ConsumerRecord<>(
                topic,
                0,
                offset,
                time,
                TimestampType.CREATE_TIME,
                1,
                value.length,
                key,
                value,
                new RecordHeaders().add("h", value),
                Optional.of(offset));
    }

    private static String text(byte[] bytes) {
        return bytes == null ? null : new String(bytes, StandardCharsets.ISO_8859_1);
    }
}
