package dev.millrace.verification.differential.millrace;

import static dev.millrace.verification.differential.millrace.Stateful.AGGREGATOR;
import static dev.millrace.verification.differential.millrace.Stateful.EMPTY;
import static dev.millrace.verification.differential.millrace.Stateful.REDUCER;
import static dev.millrace.verification.differential.millrace.Stateful.groupBy;
import static dev.millrace.verification.differential.millrace.Stateful.groupByKey;
import static dev.millrace.verification.differential.millrace.Stateful.longs;
import static dev.millrace.verification.differential.millrace.Stateful.toStream;
import static dev.millrace.verification.differential.millrace.Stateful.written;
import static java.time.Duration.ofMillis;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.kstream.CogroupedKStream;
import dev.millrace.streams.kstream.EmitStrategy;
import dev.millrace.streams.kstream.Grouped;
import dev.millrace.streams.kstream.KGroupedStream;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Merger;
import dev.millrace.streams.kstream.SessionWindowedCogroupedKStream;
import dev.millrace.streams.kstream.SessionWindowedKStream;
import dev.millrace.streams.kstream.SessionWindows;
import dev.millrace.streams.kstream.SlidingWindows;
import dev.millrace.streams.kstream.Suppressed;
import dev.millrace.streams.kstream.Suppressed.BufferConfig;
import dev.millrace.streams.kstream.TimeWindowedCogroupedKStream;
import dev.millrace.streams.kstream.TimeWindowedKStream;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.kstream.UnlimitedWindows;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.WindowStore;
import dev.millrace.verification.differential.Marked;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.kafka.common.utils.Bytes;

/** Sliding, session and unlimited windows, final results, suppression and cogroups. */
final class Windowing {
    private static final Merger<String, String> MERGER = (key, one, other) -> REDUCER.apply(one, "&" + other);

    /** Longer than any input lasts, since Kafka Streams loses final results that leave its store. */
    private static final Duration FOREVER = Duration.ofDays(1);

    private Windowing() {}

    static void define(BiConsumer<String, Operator> add) {
        add.accept("sliding", (s, in) -> {
            SlidingWindows windows = sliding(s);
            return written(s, any(s, grouped(s, in).windowedBy(windows), windows));
        });
        add.accept("session", (s, in) -> {
            SessionWindows windows = sessions(s);
            return written(
                    s, any(s, grouped(s, in).windowedBy(windows), windows.inactivityGap() + windows.gracePeriodMs()));
        });
        add.accept(
                "unlimited",
                (s, in) -> written(
                        s,
                        grouped(s, in)
                                .windowedBy(UnlimitedWindows.of().startOn(Instant.ofEpochMilli(20)))
                                .aggregate(EMPTY, AGGREGATOR)));
        add.accept(
                "final time windows",
                (s, in) -> written(
                        s,
                        grouped(s, in)
                                .windowedBy(time(s))
                                .emitStrategy(EmitStrategy.onWindowClose())
                                .aggregate(EMPTY, AGGREGATOR, lasting(s))));
        add.accept(
                "final sliding windows",
                (s, in) -> written(
                        s,
                        grouped(s, in)
                                .windowedBy(sliding(s))
                                .emitStrategy(EmitStrategy.onWindowClose())
                                .aggregate(EMPTY, AGGREGATOR, lasting(s))));
        add.accept(
                "final sessions",
                (s, in) -> written(
                        s,
                        grouped(s, in)
                                .windowedBy(sessions(s))
                                .emitStrategy(EmitStrategy.onWindowClose())
                                .aggregate(EMPTY, AGGREGATOR, MERGER, lasting(s))));
        add.accept("suppress for a while", (s, in) -> toStream(s, forAWhile(s, Tables.any(s, in))));
        add.accept(
                "suppress time windows",
                (s, in) -> untilClosed(
                        s, true, grouped(s, in).windowedBy(time(s)).aggregate(Stateful.NOTHING, AGGREGATOR, keyed(s))));
        add.accept(
                "suppress sliding windows",
                (s, in) -> untilClosed(
                        s,
                        s.trial.cache(),
                        grouped(s, coarse(in))
                                .windowedBy(SlidingWindows.ofTimeDifferenceAndGrace(ofMillis(32), ofMillis(18)))
                                .aggregate(Stateful.NOTHING, AGGREGATOR, keyed(s))));
        add.accept(
                "suppress sessions",
                (s, in) -> untilClosed(
                        s,
                        s.trial.cache(),
                        grouped(s, coarse(in))
                                .windowedBy(SessionWindows.ofInactivityGapAndGrace(ofMillis(24), ofMillis(18)))
                                .aggregate(EMPTY, AGGREGATOR, MERGER, keyed(s))));
        add.accept("cogroup", (s, in) -> toStream(s, cogroup(s, in)));
        add.accept("join to a cogroup", (s, in) -> Stateful.leftJoin(s, in, cogroup(s, s.stream("c"))));
        add.accept("cogroup by time", (s, in) -> {
            TimeWindows windows = time(s);
            return written(
                    s, aggregate(s, cogrouped(s, in).windowedBy(windows), windows.size(), windows.gracePeriodMs()));
        });
        add.accept("cogroup sliding", (s, in) -> {
            SlidingWindows windows = sliding(s);
            return written(
                    s,
                    aggregate(
                            s,
                            cogrouped(s, in).windowedBy(windows),
                            windows.timeDifferenceMs(),
                            windows.timeDifferenceMs() + windows.gracePeriodMs()));
        });
        add.accept("cogroup by session", (s, in) -> {
            SessionWindowedCogroupedKStream<String, String> windows =
                    cogrouped(s, in).windowedBy(sessions(s));
            return written(
                    s, windows.aggregate(EMPTY, MERGER, s.named(), s.sessionStore(s.serde(), FOREVER.toMillis())));
        });
    }

    static void defineWhole(BiConsumer<String, Consumer<Scene>> add) {
        add.accept("buffers built step by step", s -> {
            BufferConfig<?> buffer = switch (s.below(4)) {
                case 0 -> BufferConfig.unbounded().withMaxRecords(2).emitEarlyWhenFull();
                case 1 -> BufferConfig.maxRecords(4).withMaxBytes(300).withLoggingEnabled(Map.of("segment.ms", "1000"));
                case 2 -> BufferConfig.maxRecords(1).withNoBound();
                default ->
                    s.trial.restarts()
                            ? BufferConfig.maxBytes(1)
                            : BufferConfig.maxRecords(3).withLoggingDisabled();
            };
            s.out(s.table()
                    .suppress(Suppressed.untilTimeLimit(ofMillis(30), buffer))
                    .toStream());
        });
        add.accept("windowed tables joined", s -> {
            TimeWindows windows = time(s);
            s.out(written(
                    s,
                    groupByKey(s, s.stream("a"))
                            .windowedBy(windows)
                            .reduce(REDUCER, keyed(s))
                            .outerJoin(
                                    groupByKey(s, s.stream("b"))
                                            .windowedBy(windows)
                                            .reduce(REDUCER, keyed(s)),
                                    Stateful.JOINER)));
        });
        add.accept(
                "cached sessions regrouped",
                s -> s.out(written(
                        s,
                        groupByKey(s, s.stream("a"))
                                .windowedBy(sessions(s))
                                .aggregate(EMPTY, AGGREGATOR, MERGER, keyed(s))
                                .groupBy((key, value) -> KeyValue.pair(key.key(), value))
                                .count())));
        add.accept("uncached default sessions", s -> {
            SessionWindowedKStream<String, String> sessions = coarse(s.stream("a"))
                    .groupByKey()
                    .windowedBy(SessionWindows.ofInactivityGapAndGrace(ofMillis(24), ofMillis(18)));
            s.out(written(s, sessions.count()));
            s.out(written(s, sessions.reduce(REDUCER)));
            s.out(written(s, sessions.aggregate(EMPTY, AGGREGATOR, MERGER)));
        });
        add.accept(
                "windows regrouped",
                s -> s.out(written(
                        s,
                        groupByKey(s, s.stream("a"))
                                .windowedBy(time(s))
                                .reduce(REDUCER)
                                .groupBy((key, value) -> KeyValue.pair(key.key(), value))
                                .count())));
    }

    static KTable<String, String> forAWhile(Scene s, KTable<String, String> table) {
        BufferConfig<?> buffer = switch (s.below(3)) {
            case 0 -> BufferConfig.maxRecords(1 + s.below(3));
            case 1 -> BufferConfig.maxBytes(200 + s.below(600));
            default -> BufferConfig.unbounded();
        };
        Suppressed<String> suppressed = Suppressed.untilTimeLimit(ofMillis(s.anyOf(List.of(0, 7, 30))), buffer);
        return table.suppress(s.explicit() ? suppressed.withName("suppress-" + s.name()) : suppressed);
    }

    /** Without its cache, Kafka Streams gives some sliding windows and sessions wrong old values, which a buffer logs. */
    private static KStream<String, String> untilClosed(
            Scene s, boolean rightOldValues, KTable<Windowed<String>, String> table) {
        Suppressed<Windowed<?>> suppressed = Suppressed.untilWindowCloses(BufferConfig.unbounded());
        KTable<Windowed<String>, String> above =
                rightOldValues && s.oneIn(3) ? table.filter((key, value) -> Scene.dice(5, value) > 0) : table;
        return written(
                s,
                above.suppress(
                        s.explicit() || !rightOldValues
                                ? suppressed.withName((rightOldValues ? "suppress-" : Observer.UNSEEN) + s.name())
                                : suppressed));
    }

    /** Keeps time off the one millisecond in which Kafka Streams calls a window final that still accepts records. */
    private static KStream<String, String> coarse(KStream<String, String> in) {
        return in.process(Processors.processor(
                (context, record) -> context.forward(record.withTimestamp(record.timestamp() * 4))));
    }

    private static KGroupedStream<String, String> grouped(Scene s, KStream<String, String> in) {
        return s.oneIn(3) ? groupBy(s, in) : groupByKey(s, in);
    }

    private static Duration grace(Scene s) {
        return ofMillis(s.anyOf(List.of(0, 5, 25)));
    }

    private static TimeWindows time(Scene s) {
        return TimeWindows.ofSizeAndGrace(ofMillis(12), grace(s)).advanceBy(ofMillis(s.anyOf(List.of(5, 12))));
    }

    private static SlidingWindows sliding(Scene s) {
        return SlidingWindows.ofTimeDifferenceAndGrace(ofMillis(s.anyOf(List.of(1, 8, 30))), grace(s));
    }

    private static SessionWindows sessions(Scene s) {
        return SessionWindows.ofInactivityGapAndGrace(ofMillis(s.anyOf(List.of(1, 6, 15))), grace(s));
    }

    private static <S extends StateStore> Materialized<String, String, S> keyed(Scene s) {
        Materialized<String, String, S> store = Materialized.with(new Marked(s.name()), s.serde());
        return s.trial.cache() ? store.withRetention(FOREVER) : store;
    }

    /** On RocksDB, since Kafka Streams' stores in memory lose final results too. */
    private static <S extends StateStore> Materialized<String, String, S> lasting(Scene s) {
        return Materialized.<String, String, S>with(s.serde(), s.serde())
                .withRetention(FOREVER)
                .withStoreType(Materialized.StoreType.ROCKS_DB);
    }

    private static KTable<Windowed<String>, ?> any(
            Scene s, TimeWindowedKStream<String, String> windows, SlidingWindows shape) {
        // The default retention is too short for Kafka Streams, unless its cache hides that.
        boolean withStore = s.explicit() || !s.trial.cache();
        return switch (s.below(3)) {
            case 0 -> withStore ? windows.count(s.slidingStore(longs(s), shape)) : windows.count();
            case 1 ->
                withStore
                        ? windows.reduce(REDUCER, s.named(), s.slidingStore(s.serde(), shape))
                        : windows.reduce(REDUCER);
            default ->
                withStore
                        ? windows.aggregate(EMPTY, AGGREGATOR, s.slidingStore(s.serde(), shape))
                        : windows.aggregate(EMPTY, AGGREGATOR);
        };
    }

    private static KTable<Windowed<String>, ?> any(
            Scene s, SessionWindowedKStream<String, String> windows, long retentionMs) {
        return switch (s.below(3)) {
            case 0 -> windows.count(s.sessionStore(longs(s), retentionMs));
            case 1 -> windows.reduce(REDUCER, s.named(), s.sessionStore(s.serde(), retentionMs));
            default -> windows.aggregate(EMPTY, AGGREGATOR, MERGER, s.sessionStore(s.serde(), retentionMs));
        };
    }

    private static KTable<Windowed<String>, String> aggregate(
            Scene s, TimeWindowedCogroupedKStream<String, String> windows, long sizeMs, long graceMs) {
        // One input may lag, and Kafka Streams aggregates its records into windows that have left the store.
        Materialized<String, String, WindowStore<Bytes, byte[]>> store =
                s.windowStore(s.serde(), sizeMs, graceMs + FOREVER.toMillis());
        return s.explicit() ? windows.aggregate(EMPTY, s.named(), store) : windows.aggregate(EMPTY, store);
    }

    private static CogroupedKStream<String, String> cogrouped(Scene s, KStream<String, String> in) {
        KStream<String, String> other = s.stream("b");
        return grouped(s, in)
                .cogroup(AGGREGATOR)
                .cogroup(
                        s.explicit() ? other.groupBy(Stateless.KEY, Grouped.as(s.name())) : other.groupByKey(),
                        (key, value, sum) -> REDUCER.apply(sum, "b" + value));
    }

    private static KTable<String, String> cogroup(Scene s, KStream<String, String> in) {
        CogroupedKStream<String, String> groups = cogrouped(s, in);
        if (s.explicit()) {
            return s.explicit() ? groups.aggregate(EMPTY, s.named(), s.store()) : groups.aggregate(EMPTY, s.store());
        }
        return s.explicit() ? groups.aggregate(EMPTY, s.named()) : groups.aggregate(EMPTY);
    }
}
