package dev.millrace.streams.internal.dsl;

import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.internal.operator.Aggregations;
import dev.millrace.streams.internal.operator.Lookup;
import dev.millrace.streams.internal.operator.TableOptions;
import dev.millrace.streams.internal.plan.SerdeChoice;
import dev.millrace.streams.internal.plan.SerdePair;
import dev.millrace.streams.kstream.Aggregator;
import dev.millrace.streams.kstream.Initializer;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Named;
import dev.millrace.streams.kstream.Reducer;
import dev.millrace.streams.kstream.TimeWindowedKStream;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.kstream.WindowedSerdes;
import dev.millrace.streams.kstream.Windows;
import dev.millrace.streams.state.WindowStore;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** The aggregations by key and window. */
final class DslTimeWindows<K extends @Nullable Object, V extends @Nullable Object>
        implements TimeWindowedKStream<K, V> {
    private final Grouping grouping;
    private final Windows<?> windows;

    DslTimeWindows(Grouping grouping, Windows<?> windows) {
        this.grouping = grouping;
        this.windows = windows;
    }

    @Override
    public KTable<Windowed<K>, Long> count(
            Named named, Materialized<K, Long, WindowStore<Bytes, byte[]>> materialized) {
        return table(Grouping.Kind.count(new StoreOptions<>(materialized), grouping), named, materialized);
    }

    @Override
    public KTable<Windowed<K>, V> reduce(
            Reducer<V> reducer, Named named, Materialized<K, V, WindowStore<Bytes, byte[]>> materialized) {
        return table(Grouping.Kind.reduce(reducer), named, materialized);
    }

    @Override
    public <VOut extends @Nullable Object> KTable<Windowed<K>, VOut> aggregate(
            Initializer<VOut> initializer,
            Aggregator<? super K, ? super V, VOut> aggregator,
            Named named,
            Materialized<K, VOut, WindowStore<Bytes, byte[]>> materialized) {
        return table(Grouping.Kind.<K, V, VOut>aggregate(initializer, aggregator), named, materialized);
    }

    private <A extends @Nullable Object> KTable<Windowed<K>, A> table(
            Grouping.Kind<K, V, A> kind, Named named, Materialized<K, A, WindowStore<Bytes, byte[]>> materialized) {
        StoreOptions<K, A, ?> store = new StoreOptions<>(materialized);
        TableOptions options = new TableOptions();
        long size = windows.size();
        Flow result = grouping.aggregate(
                kind,
                named,
                store,
                options,
                Aggregations.byWindow(kind.fold(), windows, options),
                (name, serdes) -> store.windowStore(name, serdes, size, Durations.sum(size, windows.gracePeriodMs())));
        SerdeChoice keys = result.serdes().key().wrapped(inner -> new WindowedSerdes.TimeWindowedSerde<>(inner, size));
        return DslTable.stored(
                result.with(new SerdePair(keys, result.serdes().value())),
                options,
                store.givenName(),
                Lookup::inWindowStore);
    }
}
