package dev.millrace.benchmarks.millrace;

import dev.millrace.benchmarks.pass.Additions;
import dev.millrace.benchmarks.pass.Job;
import dev.millrace.benchmarks.pass.Progress;
import dev.millrace.benchmarks.pass.View;
import dev.millrace.streams.KeyValue;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.Topology;
import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.Grouped;
import dev.millrace.streams.kstream.JoinWindows;
import dev.millrace.streams.kstream.KGroupedStream;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Produced;
import dev.millrace.streams.kstream.Repartitioned;
import dev.millrace.streams.kstream.SessionWindows;
import dev.millrace.streams.kstream.StreamJoined;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.processor.api.Processor;
import dev.millrace.streams.processor.api.ProcessorContext;
import dev.millrace.streams.processor.api.Record;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.Stores;
import dev.millrace.streams.state.WindowStore;
import java.time.Duration;
import java.util.BitSet;
import java.util.Locale;
import java.util.Objects;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.json.JsonMapper;

/**
 * The topologies. Each ticks once for a record of the stream, in its last sub-topology: inside a function that it
 * needs anyway where there is one, and otherwise in a {@code peek}.
 */
final class Programs {
    private static final Serde<String> STRING = Serdes.String();
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final Duration TEN_SECONDS = Duration.ofSeconds(10);
    private static final int OVERLAP = 5;
    private static final String SEEN = "seen";

    private final StreamsBuilder builder = new StreamsBuilder();

    private final Job job;
    private final Progress progress;

    private Programs(Job job, Progress progress) {
        this.job = job;
        this.progress = progress;
    }

    static Topology topology(Job job, Progress progress) {
        Programs programs = new Programs(job, progress);
        Runnable program = switch (job.program()) {
            case FILTER -> programs::filter;
            case COUNT -> programs::count;
            case TUMBLING -> programs::tumbling;
            case REKEY -> programs::rekey;
            case HOPPING_JSON -> () -> programs.hopping(Materialized.with(STRING, json(Amounts.class)));
            case HOPPING_LIVE ->
                () -> programs.hopping(Additions.withLiveValues(Materialized.with(STRING, json(Amounts.class))));
            case THREE_STORES -> programs::threeStores;
            case TABLE_JOIN -> programs::tableJoin;
            case SESSION -> programs::session;
            case STREAM_JOIN -> programs::streamJoin;
            case FOREIGN_KEY -> programs::foreignKey;
            case DEDUPE -> programs::dedupe;
            case MINUTE_COUNT -> programs::minuteCount;
        };
        program.run();
        return programs.builder.build();
    }

    private void filter() {
        write(humans().mapValues(view -> view.toUpperCase(Locale.ROOT)));
    }

    private void count() {
        ticked(stream(0)).groupByKey().count().toStream().to(job.output());
    }

    private void tumbling() {
        countByMinute(humans(), Duration.ZERO);
    }

    private void minuteCount() {
        countByMinute(ticked(stream(0)), Duration.ZERO);
    }

    private void rekey() {
        KStream<String, String> byPage =
                stream(0).selectKey((user, view) -> View.page(view)).repartition(Repartitioned.with(STRING, STRING));
        countByMinute(ticked(byPage), wholeInput());
    }

    private void hopping(Materialized<String, Amounts, WindowStore<Bytes, byte[]>> store) {
        int[] windows = {0};
        stream(0)
                .groupBy((user, view) -> View.page(view), Grouped.with(STRING, STRING))
                .windowedBy(TimeWindows.ofSizeAndGrace(MINUTE.multipliedBy(OVERLAP), wholeInput())
                        .advanceBy(MINUTE))
                .aggregate(
                        () -> Amounts.NONE,
                        (page, view, amounts) -> {
                            if (++windows[0] == OVERLAP) {
                                windows[0] = 0;
                                progress.tick();
                            }
                            return amounts.plus(View.amount(view));
                        },
                        store)
                .toStream()
                .to(job.output());
    }

    private void threeStores() {
        KGroupedStream<String, String> byUser = ticked(stream(0)).groupByKey();
        writeSample("count", byUser.count());
        writeSample(
                "sum",
                byUser.aggregate(
                        () -> 0L,
                        (user, view, sum) -> sum + View.amount(view),
                        Materialized.with(STRING, Serdes.Long())));
        writeSample("last", byUser.reduce((earlier, view) -> view));
    }

    /** One user in a hundred, which is enough to compare the engines' stores. */
    private void writeSample(String name, KTable<String, ?> table) {
        write(table.toStream()
                .filter((user, value) -> user.endsWith("00"))
                .map((user, value) -> KeyValue.pair(name + ' ' + user, String.valueOf(value))));
    }

    private void tableJoin() {
        KTable<String, String> firstViews = builder.table(job.inputs().get(1), Consumed.with(STRING, STRING));
        write(stream(0).leftJoin(firstViews, (view, first) -> {
            progress.tick();
            return first == null ? view : joined(view, first);
        }));
    }

    /** With no grace, Kafka Streams would split some sessions whose records are exactly one gap apart. */
    private void session() {
        ticked(stream(0))
                .groupByKey()
                .windowedBy(SessionWindows.ofInactivityGapAndGrace(TEN_SECONDS, Duration.ofSeconds(1)))
                .count()
                .toStream()
                .to(job.output());
    }

    private void streamJoin() {
        write(ticked(stream(0))
                .join(
                        ticked(stream(1)),
                        Programs::joined,
                        JoinWindows.ofTimeDifferenceWithNoGrace(TEN_SECONDS),
                        StreamJoined.with(STRING, STRING, STRING)));
    }

    private void foreignKey() {
        BitSet joined = new BitSet();
        write(uncachedTable(0)
                .join(uncachedTable(1), View::pageKey, Programs::joined)
                .toStream()
                .peek((user, view) -> {
                    if (view != null && !joined.get(View.user(user))) {
                        joined.set(View.user(user));
                        progress.tick();
                    }
                }));
    }

    private static String joined(String view, String other) {
        return View.page(other) + ' ' + view;
    }

    private KStream<String, String> stream(int input) {
        return builder.stream(job.inputs().get(input), Consumed.with(STRING, STRING));
    }

    /** With its cache on, Kafka Streams would sit idle until its next commit let the last rows into the join. */
    private KTable<String, String> uncachedTable(int input) {
        return builder.table(
                job.inputs().get(input),
                Materialized.<String, String, KeyValueStore<Bytes, byte[]>>with(STRING, STRING)
                        .withCachingDisabled());
    }

    private void dedupe() {
        builder.addStateStore(Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore(SEEN), STRING, Serdes.Long()));
        write(stream(0).process(() -> new FirstOfEachKey(progress), SEEN));
    }

    private KStream<String, String> humans() {
        return stream(0).filter((user, view) -> {
            progress.tick();
            return View.isHuman(view);
        });
    }

    private KStream<String, String> ticked(KStream<String, String> stream) {
        return stream.peek((key, view) -> progress.tick());
    }

    private void countByMinute(KStream<String, String> stream, Duration grace) {
        stream.groupByKey()
                .windowedBy(TimeWindows.ofSizeAndGrace(MINUTE, grace))
                .count()
                .toStream()
                .to(job.output());
    }

    private void write(KStream<String, String> results) {
        results.to(job.output(), Produced.with(STRING, STRING));
    }

    /** A repartition interleaves its writers in no fixed order. With this grace no record is late in any order. */
    private Duration wholeInput() {
        return Duration.ofMillis(job.records() / View.PER_MILLISECOND + 1);
    }

    private static <T> Serde<T> json(Class<T> type) {
        ObjectWriter writer = JsonMapper.shared().writerFor(type);
        ObjectReader reader = JsonMapper.shared().readerFor(type);
        return Serdes.serdeFrom(
                (topic, value) -> value == null ? null : writer.writeValueAsBytes(value),
                (topic, bytes) -> bytes == null ? null : reader.readValue(bytes));
    }

    record Amounts(long count, long sum, int min, int max) {
        static final Amounts NONE = new Amounts(0, 0, Integer.MAX_VALUE, Integer.MIN_VALUE);

        Amounts plus(int amount) {
            return new Amounts(count + 1, sum + amount, Math.min(min, amount), Math.max(max, amount));
        }
    }

    @SuppressWarnings("NullAway.Init") // The engine calls init first.
    private static final class FirstOfEachKey implements Processor<String, String, String, String> {
        private final Progress progress;
        private ProcessorContext<String, String> context;
        private KeyValueStore<String, Long> seen;

        FirstOfEachKey(Progress progress) {
            this.progress = progress;
        }

        @Override
        public void init(ProcessorContext<String, String> context) {
            this.context = context;
            this.seen = context.getStateStore(SEEN);
        }

        @Override
        public void process(Record<String, String> view) {
            progress.tick();
            if (seen.putIfAbsent(Objects.requireNonNull(view.key()), view.timestamp()) == null) {
                context.forward(view);
            }
        }
    }
}
