package dev.millrace.streams.internal.dsl;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.internal.operator.Aggregations;
import dev.millrace.streams.internal.operator.Fold;
import dev.millrace.streams.internal.operator.Lookup;
import dev.millrace.streams.internal.operator.Operator;
import dev.millrace.streams.internal.operator.Sessions;
import dev.millrace.streams.internal.operator.Sliding;
import dev.millrace.streams.internal.operator.TableOptions;
import dev.millrace.streams.internal.plan.SerdeChoice;
import dev.millrace.streams.internal.plan.SerdePair;
import dev.millrace.streams.internal.plan.StoreDraft;
import dev.millrace.streams.kstream.EmitStrategy;
import dev.millrace.streams.kstream.Initializer;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Merger;
import dev.millrace.streams.kstream.SessionWindows;
import dev.millrace.streams.kstream.SlidingWindows;
import dev.millrace.streams.kstream.WindowedSerdes;
import dev.millrace.streams.kstream.Windows;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * How an aggregation cuts time, and all that follows from that.
 *
 * @param label follows the aggregation's name in messages, and in the record of a topology
 * @param keys makes the serde of the results' keys of that of the records'
 * @param finalAfterMs how long after its end a window is final; -1 without windows
 */
record Shape(
        String label,
        BiFunction<Fold<?, ?, ?>, TableOptions, Operator<?, ?, ?, ?>> operator,
        StoreMaker store,
        UnaryOperator<SerdeChoice> keys,
        Function<String, Lookup<?, ?>> lookup,
        long finalAfterMs,
        EmitStrategy emit) {
    static final Shape NO_WINDOWS = new Shape(
            "",
            Aggregations::byKey,
            (options, name, serdes, emit) -> options.keyValueStore(name, serdes),
            keys -> keys,
            Lookup::inStore,
            -1,
            EmitStrategy.onWindowUpdate());

    /** Makes the store of this shape. */
    interface StoreMaker {
        StoreDraft make(StoreOptions<?, ?, ?> options, String name, SerdePair serdes, EmitStrategy emit);
    }

    static Shape of(Windows<?> windows) {
        long size = requireNonNull(windows, "windows").size();
        long grace = windows.gracePeriodMs();
        return new Shape(
                " in windows of " + size + " ms",
                (fold, options) -> Aggregations.byWindow(fold, windows, options),
                (options, name, serdes, emit) ->
                        options.windowStore(name, serdes, size, Durations.sum(size, grace), emit, false),
                timeWindowed(size),
                Lookup::inWindowStore,
                grace,
                EmitStrategy.onWindowUpdate());
    }

    static Shape of(SlidingWindows windows) {
        long size = requireNonNull(windows, "windows").timeDifferenceMs();
        long grace = windows.gracePeriodMs();
        return new Shape(
                " in sliding windows of " + size + " ms",
                (fold, options) -> Sliding.of(fold, windows, options),
                (options, name, serdes, emit) -> options.windowStore(
                        name, serdes, size, Durations.sum(Durations.sum(size, size), grace), emit, true),
                timeWindowed(size),
                Lookup::inWindowStore,
                Durations.sum(grace, 1),
                EmitStrategy.onWindowUpdate());
    }

    @SuppressWarnings("unchecked") // The caller pairs the fold with the initializer and the merger.
    static <K, A> Shape of(SessionWindows windows, Initializer<A> initializer, Merger<? super K, A> merger) {
        requireNonNull(initializer, "initializer");
        requireNonNull(merger, "sessionMerger");
        long wait = Durations.sum(windows.inactivityGap(), windows.gracePeriodMs());
        return new Shape(
                " in sessions",
                (fold, options) -> Sessions.of((Fold<K, ?, A>) fold, initializer, merger, windows, options),
                (options, name, serdes, emit) -> options.sessionStore(name, serdes, wait, emit),
                keys -> keys.windowed(WindowedSerdes.SessionWindowedSerde::new),
                Lookup::inSessionStore,
                Durations.sum(wait, 1),
                EmitStrategy.onWindowUpdate());
    }

    Shape emitting(EmitStrategy strategy) {
        return new Shape(label, operator, store, keys, lookup, finalAfterMs, requireNonNull(strategy, "emitStrategy"));
    }

    /** Adds the store, and gives the options that the aggregation's nodes share. */
    TableOptions addStore(Graph graph, StoreOptions<?, ?, ?> options, String name, SerdePair serdes) {
        graph.add(store.make(options, name, serdes, emit));
        TableOptions table = new TableOptions();
        table.store = name;
        table.cached = options.isCached();
        table.emitsOnClose = emit.type() == EmitStrategy.StrategyType.ON_WINDOW_CLOSE;
        return table;
    }

    /** The table of the results, which have the store's serdes. */
    @SuppressWarnings("unchecked") // The keys are windowed if the shape is.
    <K, A> KTable<K, A> table(Flow result, SerdePair serdes, TableOptions options, StoreOptions<?, ?, ?> store) {
        if (finalAfterMs >= 0) {
            result.graph().windowed(result.node(), finalAfterMs);
        }
        return DslTable.stored(
                result.with(new SerdePair(keys.apply(serdes.key()), serdes.value())), options, store, (Lookup<K, A>)
                        lookup.apply(requireNonNull(options.store)));
    }

    private static UnaryOperator<SerdeChoice> timeWindowed(long sizeMs) {
        return keys -> keys.windowed(inner -> new WindowedSerdes.TimeWindowedSerde<>(inner, sizeMs));
    }
}
