package dev.millrace.streams.internal.dsl;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.internal.operator.Lookup;
import dev.millrace.streams.internal.operator.TableOptions;
import dev.millrace.streams.internal.operator.Tables;
import dev.millrace.streams.internal.plan.SerdePair;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.KeyValueMapper;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Named;
import dev.millrace.streams.kstream.Predicate;
import dev.millrace.streams.kstream.ValueMapperWithKey;
import dev.millrace.streams.state.KeyValueStore;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** A table's operations, and its answers to the operations below it that need its rows or its old values. */
final class DslTable<K extends @Nullable Object, V extends @Nullable Object> implements KTable<K, V> {
    private final Flow flow;
    private final TableOptions options;
    private final @Nullable String queryableName;
    private final Supplier<Lookup<K, V>> lookup;

    /** The table that this is a view of, if it is one. */
    private final @Nullable DslTable<?, ?> parent;

    private DslTable(
            Flow flow,
            TableOptions options,
            @Nullable String queryableName,
            Supplier<Lookup<K, V>> lookup,
            @Nullable DslTable<?, ?> parent) {
        this.flow = flow;
        this.options = options;
        this.queryableName = queryableName;
        this.lookup = lookup;
        this.parent = parent;
    }

    /** A table whose store has been added. */
    static <K extends @Nullable Object, V extends @Nullable Object> DslTable<K, V> stored(
            Flow flow, TableOptions options, @Nullable String queryableName, Function<String, Lookup<K, V>> lookup) {
        return new DslTable<>(flow, options, queryableName, () -> lookup.apply(requireNonNull(options.store)), null);
    }

    /** A table of the input's records. It gets its store if that has a name, or once somebody looks it up. */
    static <K extends @Nullable Object, V extends @Nullable Object> DslTable<K, V> fromUpdates(
            Flow input,
            String node,
            StoreOptions<?, ?, ?> store,
            String storeName,
            SerdePair ofStore,
            SerdePair serdes) {
        TableOptions options = new TableOptions();
        Flow flow = input.then(node, Tables.fromStream(options)).with(serdes);
        DslTable<K, V> table = new DslTable<>(
                flow,
                options,
                store.givenName(),
                () -> {
                    addStore(flow, options, store, storeName, ofStore);
                    return Lookup.inStore(storeName);
                },
                null);
        if (store.givenName() != null) {
            addStore(flow, options, store, storeName, ofStore);
        }
        return table;
    }

    Flow flow() {
        return flow;
    }

    /** How to read the rows, which adds a store where one is needed for that. */
    Lookup<K, V> lookup() {
        return lookup.get();
    }

    /** Has the table send old values if a store knows them, and says whether one does. */
    boolean sendOldValuesIfKnown() {
        options.sendsOldValues |= options.store != null || (parent != null && parent.sendOldValuesIfKnown());
        return options.sendsOldValues;
    }

    @Override
    public KTable<K, V> filter(
            Predicate<? super K, ? super V> predicate,
            Named named,
            Materialized<K, V, KeyValueStore<Bytes, byte[]>> materialized) {
        return filter(predicate, true, named, materialized);
    }

    @Override
    public KTable<K, V> filterNot(
            Predicate<? super K, ? super V> predicate,
            Named named,
            Materialized<K, V, KeyValueStore<Bytes, byte[]>> materialized) {
        return filter(predicate, false, named, materialized);
    }

    @Override
    public <VR extends @Nullable Object> KTable<K, VR> mapValues(
            ValueMapperWithKey<? super K, ? super V, ? extends VR> mapper,
            Named named,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized) {
        return derive(requireNonNull(mapper, "mapper"), false, named, materialized);
    }

    @Override
    public KStream<K, V> toStream(Named named) {
        return new DslStream<>(flow.then("KTABLE-TOSTREAM", named, Tables.toStream()));
    }

    @Override
    public <KR extends @Nullable Object> KStream<KR, V> toStream(
            KeyValueMapper<? super K, ? super V, ? extends KR> mapper, Named named) {
        return toStream(named).selectKey(mapper);
    }

    @Override
    public @Nullable String queryableStoreName() {
        return queryableName;
    }

    private KTable<K, V> filter(
            Predicate<? super K, ? super V> predicate,
            boolean keepIf,
            Named named,
            Materialized<K, V, KeyValueStore<Bytes, byte[]>> materialized) {
        requireNonNull(predicate, "predicate");
        return this.<V>derive(
                (key, value) -> Nulls.allow(predicate.test(key, value) == keepIf ? value : null),
                true,
                named,
                materialized);
    }

    private <R extends @Nullable Object> KTable<K, R> derive(
            ValueMapperWithKey<? super K, ? super V, ? extends R> mapper,
            boolean filters,
            Named named,
            Materialized<K, R, KeyValueStore<Bytes, byte[]>> materialized) {
        StoreOptions<K, R, ?> store = new StoreOptions<>(materialized);
        store.skipIndexIfNameless(flow.graph());
        String storeName = store.givenName();
        TableOptions derived = new TableOptions();
        derived.sendsOldValues = filters && sendOldValuesIfKnown();
        SerdePair own = storeName == null ? store.serdes() : store.serdes().orStore(storeName);
        Flow result = flow.then(
                        filters ? "KTABLE-FILTER" : "KTABLE-MAPVALUES",
                        named,
                        Tables.<K, V, R>map(mapper, filters, derived))
                .with(own.or(filters ? flow.serdes() : flow.serdes().keyOnly()));
        if (storeName == null) {
            return new DslTable<>(result, derived, null, () -> lookup().<R>map(mapper), this);
        }
        addStore(result, derived, store, storeName, own.or(result.serdes().belowDefault()));
        return stored(result, derived, storeName, Lookup::inStore);
    }

    private static void addStore(
            Flow table, TableOptions options, StoreOptions<?, ?, ?> store, String name, SerdePair serdes) {
        if (options.store == null) {
            options.store = name;
            table.graph().add(store.keyValueStore(name, serdes));
            table.graph().connect(table.node(), Set.of(name));
        }
    }
}
