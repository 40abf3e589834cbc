package dev.millrace.streams.internal.dsl;

import dev.millrace.streams.kstream.Aggregator;
import dev.millrace.streams.kstream.EmitStrategy;
import dev.millrace.streams.kstream.Initializer;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Named;
import dev.millrace.streams.kstream.Reducer;
import dev.millrace.streams.kstream.SlidingWindows;
import dev.millrace.streams.kstream.TimeWindowedKStream;
import dev.millrace.streams.kstream.UnlimitedWindows;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.state.WindowStore;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** The aggregations by key and window. */
final class DslTimeWindows<K extends @Nullable Object, V extends @Nullable Object>
        implements TimeWindowedKStream<K, V> {
    private final Grouping grouping;
    private final Object windows;
    private Shape shape;

    DslTimeWindows(Grouping grouping, Shape shape, Object windows) {
        this.grouping = grouping;
        this.shape = shape;
        this.windows = windows;
    }

    @Override
    public KTable<Windowed<K>, Long> count(
            Named named, Materialized<K, Long, WindowStore<Bytes, byte[]>> materialized) {
        if (!(windows instanceof SlidingWindows)) {
            new StoreOptions<>(materialized).skipIndexIfNameless(grouping.graph());
        }
        return grouping.aggregate(shape, Grouping.Kind.count(), named, materialized);
    }

    @Override
    public KTable<Windowed<K>, V> reduce(
            Reducer<V> reducer, Named named, Materialized<K, V, WindowStore<Bytes, byte[]>> materialized) {
        return grouping.aggregate(shape, Grouping.Kind.reduce(reducer), named, materialized);
    }

    @Override
    public <VOut extends @Nullable Object> KTable<Windowed<K>, VOut> aggregate(
            Initializer<VOut> initializer,
            Aggregator<? super K, ? super V, VOut> aggregator,
            Named named,
            Materialized<K, VOut, WindowStore<Bytes, byte[]>> materialized) {
        return grouping.aggregate(
                shape, Grouping.Kind.<K, V, VOut>aggregate(initializer, aggregator), named, materialized);
    }

    @Override
    public TimeWindowedKStream<K, V> emitStrategy(EmitStrategy emitStrategy) {
        if (windows instanceof UnlimitedWindows && emitStrategy.type() == EmitStrategy.StrategyType.ON_WINDOW_CLOSE) {
            throw new IllegalArgumentException(
                    "Unlimited windows never close, so they would emit nothing. Emit on update.");
        }
        shape = shape.emitting(emitStrategy);
        return this;
    }
}
