package dev.millrace.streams.internal.dsl;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.operator.Aggregations;
import dev.millrace.streams.internal.operator.Lookup;
import dev.millrace.streams.internal.operator.TableOptions;
import dev.millrace.streams.kstream.Aggregator;
import dev.millrace.streams.kstream.Initializer;
import dev.millrace.streams.kstream.KGroupedStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Named;
import dev.millrace.streams.kstream.Reducer;
import dev.millrace.streams.kstream.TimeWindowedKStream;
import dev.millrace.streams.kstream.Window;
import dev.millrace.streams.kstream.Windows;
import dev.millrace.streams.state.KeyValueStore;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** The aggregations by key. */
final class DslGroups<K extends @Nullable Object, V extends @Nullable Object> implements KGroupedStream<K, V> {
    private final Grouping grouping;

    DslGroups(Grouping grouping) {
        this.grouping = grouping;
    }

    @Override
    public KTable<K, Long> count(Named named, Materialized<K, Long, KeyValueStore<Bytes, byte[]>> materialized) {
        return table(Grouping.Kind.count(new StoreOptions<>(materialized), grouping), named, materialized);
    }

    @Override
    public KTable<K, V> reduce(
            Reducer<V> reducer, Named named, Materialized<K, V, KeyValueStore<Bytes, byte[]>> materialized) {
        return table(Grouping.Kind.reduce(reducer), named, materialized);
    }

    @Override
    public <VOut extends @Nullable Object> KTable<K, VOut> aggregate(
            Initializer<VOut> initializer,
            Aggregator<? super K, ? super V, VOut> aggregator,
            Named named,
            Materialized<K, VOut, KeyValueStore<Bytes, byte[]>> materialized) {
        return table(Grouping.Kind.<K, V, VOut>aggregate(initializer, aggregator), named, materialized);
    }

    @Override
    public <W extends Window> TimeWindowedKStream<K, V> windowedBy(Windows<W> windows) {
        return new DslTimeWindows<>(grouping, requireNonNull(windows, "windows"));
    }

    private <A extends @Nullable Object> KTable<K, A> table(
            Grouping.Kind<K, V, A> kind, Named named, Materialized<K, A, KeyValueStore<Bytes, byte[]>> materialized) {
        StoreOptions<K, A, ?> store = new StoreOptions<>(materialized);
        TableOptions options = new TableOptions();
        Flow result = grouping.aggregate(
                kind, named, store, options, Aggregations.byKey(kind.fold(), options), store::keyValueStore);
        return DslTable.stored(result, options, store.givenName(), Lookup::inStore);
    }
}
