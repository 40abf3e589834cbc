package dev.millrace.streams.internal.dsl;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.kstream.Aggregator;
import dev.millrace.streams.kstream.CogroupedKStream;
import dev.millrace.streams.kstream.Initializer;
import dev.millrace.streams.kstream.KGroupedStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Named;
import dev.millrace.streams.kstream.Reducer;
import dev.millrace.streams.kstream.SessionWindowedKStream;
import dev.millrace.streams.kstream.SessionWindows;
import dev.millrace.streams.kstream.SlidingWindows;
import dev.millrace.streams.kstream.TimeWindowedKStream;
import dev.millrace.streams.kstream.Window;
import dev.millrace.streams.kstream.Windows;
import dev.millrace.streams.state.KeyValueStore;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** The aggregations by key. */
record DslGroups<K extends @Nullable Object, V extends @Nullable Object>(Grouping grouping)
        implements KGroupedStream<K, V> {
    @Override
    public KTable<K, Long> count(Named named, Materialized<K, Long, KeyValueStore<Bytes, byte[]>> materialized) {
        new StoreOptions<>(materialized).skipIndexIfNameless(grouping.graph());
        return grouping.aggregate(Shape.NO_WINDOWS, Grouping.Kind.count(), named, materialized);
    }

    @Override
    public KTable<K, V> reduce(
            Reducer<V> reducer, Named named, Materialized<K, V, KeyValueStore<Bytes, byte[]>> materialized) {
        return grouping.aggregate(Shape.NO_WINDOWS, Grouping.Kind.reduce(reducer), named, materialized);
    }

    @Override
    public <VOut extends @Nullable Object> KTable<K, VOut> aggregate(
            Initializer<VOut> initializer,
            Aggregator<? super K, ? super V, VOut> aggregator,
            Named named,
            Materialized<K, VOut, KeyValueStore<Bytes, byte[]>> materialized) {
        return grouping.aggregate(
                Shape.NO_WINDOWS, Grouping.Kind.<K, V, VOut>aggregate(initializer, aggregator), named, materialized);
    }

    @Override
    public <W extends Window> TimeWindowedKStream<K, V> windowedBy(Windows<W> windows) {
        return new DslTimeWindows<>(grouping, Shape.of(windows), windows);
    }

    @Override
    public TimeWindowedKStream<K, V> windowedBy(SlidingWindows windows) {
        return new DslTimeWindows<>(grouping, Shape.of(windows), windows);
    }

    @Override
    public SessionWindowedKStream<K, V> windowedBy(SessionWindows windows) {
        return new DslSessions<>(grouping, requireNonNull(windows, "windows"));
    }

    @Override
    public <VOut extends @Nullable Object> CogroupedKStream<K, VOut> cogroup(
            Aggregator<? super K, ? super V, VOut> aggregator) {
        return new DslCogroup<K, VOut>().cogroup(this, aggregator);
    }
}
