package dev.millrace.streams.internal.dsl;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.errors.TopologyException;
import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.internal.core.Origin;
import dev.millrace.streams.internal.core.Suppression;
import dev.millrace.streams.internal.operator.Aggregations;
import dev.millrace.streams.internal.operator.JoinKind;
import dev.millrace.streams.internal.operator.Lookup;
import dev.millrace.streams.internal.operator.Suppress;
import dev.millrace.streams.internal.operator.TableOptions;
import dev.millrace.streams.internal.operator.Tables;
import dev.millrace.streams.internal.operator.Transforming;
import dev.millrace.streams.internal.plan.SerdePair;
import dev.millrace.streams.internal.plan.StoreDraft;
import dev.millrace.streams.kstream.Grouped;
import dev.millrace.streams.kstream.KGroupedTable;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.KeyValueMapper;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Named;
import dev.millrace.streams.kstream.Predicate;
import dev.millrace.streams.kstream.Suppressed;
import dev.millrace.streams.kstream.TableJoined;
import dev.millrace.streams.kstream.ValueJoiner;
import dev.millrace.streams.kstream.ValueMapperWithKey;
import dev.millrace.streams.kstream.ValueTransformerWithKeySupplier;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.StoreBuilder;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** A table's operations, and its answers to the operations below it that need its rows or its old values. */
final class DslTable<K extends @Nullable Object, V extends @Nullable Object> implements KTable<K, V> {
    private static final String BUFFER = "KTABLE-SUPPRESS-STATE-STORE";

    private final Flow flow;
    private final TableOptions options;
    private final @Nullable String queryableName;
    private final long historyMs;
    private final Supplier<Lookup<K, V>> lookup;
    private final OldValues oldValues;

    /** Where a table's old values come from. */
    interface OldValues {
        /** Arranges for them, if need be by adding a store where that is forced, and says whether there will be any. */
        boolean ask(boolean force);
    }

    DslTable(
            Flow flow,
            TableOptions options,
            @Nullable String queryableName,
            long historyMs,
            Supplier<Lookup<K, V>> lookup,
            OldValues oldValues) {
        this.flow = flow;
        this.options = options;
        this.queryableName = queryableName;
        this.historyMs = historyMs;
        this.lookup = lookup;
        this.oldValues = oldValues;
    }

    /** A table whose store has been added. */
    static <K, V> DslTable<K, V> stored(
            Flow flow, TableOptions options, StoreOptions<?, ?, ?> store, Lookup<K, V> lookup) {
        return new DslTable<>(flow, options, store.givenName(), store.historyMs(), () -> lookup, force -> true);
    }

    /** A table of the input's records. It gets its store if that has a name or a time to live, or once somebody needs it. */
    static <K, V> DslTable<K, V> fromUpdates(
            Flow input,
            String node,
            StoreOptions<?, ?, ?> store,
            String storeName,
            SerdePair ofStore,
            SerdePair serdes) {
        TableOptions options = new TableOptions();
        Flow flow = input.then(node, Tables.fromStream(options)).with(serdes);
        OldValues needStore = force -> {
            if (force) {
                addStore(flow, options, store, storeName, ofStore);
            }
            return options.store != null;
        };
        needStore.ask(store.givenName() != null || store.expires());
        return new DslTable<>(
                flow,
                options,
                store.givenName(),
                store.historyMs(),
                () -> {
                    needStore.ask(true);
                    return Lookup.inStore(storeName);
                },
                needStore);
    }

    static <K, V> DslTable<K, V> of(KTable<K, V> table) {
        return (DslTable<K, V>) requireNonNull(table, "table");
    }

    static void addStore(Flow table, TableOptions options, StoreOptions<?, ?, ?> store, String name, SerdePair serdes) {
        if (options.store == null) {
            options.store = name;
            table.graph().add(store.keyValueStore(name, serdes));
            table.using(Set.of(name));
        }
    }

    DslTable<K, V> queryableAs(String name) {
        return new DslTable<>(flow, options, name, historyMs, lookup, oldValues);
    }

    Flow flow() {
        return flow;
    }

    /** How far back its rows can be looked up, or -1 if it is not versioned. */
    long historyMs() {
        return historyMs;
    }

    /** How to read the rows, which adds a store where one is needed for that. */
    Lookup<K, V> lookup() {
        return lookup.get();
    }

    /** Has the table send old values, as {@link OldValues#ask} does. */
    boolean sendOldValues(boolean force) {
        options.sendsOldValues |= oldValues.ask(force);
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
        return map(requireNonNull(mapper, "mapper"), false, named, materialized);
    }

    @Override
    public <VR extends @Nullable Object> KTable<K, VR> transformValues(
            ValueTransformerWithKeySupplier<? super K, ? super V, ? extends VR> transformerSupplier,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized,
            Named named,
            String... stateStoreNames) {
        Set<StoreBuilder<?>> provided = requireNonNullElse(
                requireNonNull(transformerSupplier, "transformerSupplier").stores(), Set.of());
        List<String> stores = Stream.concat(
                        Stream.of(stateStoreNames), provided.stream().map(StoreBuilder::name))
                .toList();
        provided.forEach(store -> flow.graph().add(StoreDraft.of(store)));
        TableOptions derived = new TableOptions();
        Flow result = flow.then(
                        "KTABLE-TRANSFORMVALUES", named, Transforming.<K, V, VR>operator(transformerSupplier, derived))
                .using(stores);
        return derive(
                result,
                derived,
                new StoreOptions<>(materialized),
                flow.serdes().keyOnly(),
                () -> Transforming.<K, V, VR>lookup(lookup(), transformerSupplier, stores));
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
    public KTable<K, V> suppress(Suppressed<? super K> suppressed) {
        if (!(requireNonNull(suppressed, "suppressed") instanceof Suppression<?> how)) {
            throw new IllegalArgumentException(
                    "%s is no suppression that Millrace knows. Use Suppressed's static methods."
                            .formatted(suppressed.getClass().getName()));
        }
        if (historyMs >= 0) {
            throw new TopologyException(
                    "The table that is suppressed at %s is versioned, but a buffer keeps no versions. Give it a plain store."
                            .formatted(Origin.ofCaller()));
        }
        Graph graph = flow.graph();
        String name = Options.checked(how.name());
        String node = name != null ? name : graph.nextName("KTABLE-SUPPRESS");
        String store =
                name == null ? graph.nextName(BUFFER) : Roles.numberIn(name, BUFFER, "") >= 0 ? name : name + "-store";
        graph.roles().suppression(store);
        SerdePair serdes = SerdePair.NONE.orStore(store).or(flow.serdes());
        String inCode = "the Materialized of the table above";
        Long waitMs = how.waitMs();
        Suppress<K, V> operator = new Suppress<>(
                store,
                waitMs != null ? waitMs : finalAfterMs(),
                waitMs == null,
                how.limits(),
                graph.inStore(store, serdes, true, inCode),
                graph.inStore(store, serdes, false, inCode));
        sendOldValues(true);
        graph.add(StoreOptions.suppressionStore(store, how.limits().topicConfig()));
        return new DslTable<>(
                flow.then(node, operator).using(Set.of(store)),
                new TableOptions(),
                null,
                -1,
                () -> operator.lookup(lookup()),
                force -> true);
    }

    @Override
    public <KR extends @Nullable Object, VR extends @Nullable Object> KGroupedTable<KR, VR> groupBy(
            KeyValueMapper<? super K, ? super V, ? extends KeyValue<? extends KR, ? extends VR>> selector,
            Grouped<KR, VR> grouped) {
        Options.OfGrouped<KR, VR> given = new Options.OfGrouped<>(grouped);
        sendOldValues(true);
        return new DslGroupedTable<>(
                flow.then(
                                flow.graph().name("KTABLE-SELECT", given.name()),
                                Aggregations.<K, V, KR, VR>regroup(selector))
                        .with(given.serdes()),
                given.name());
    }

    @Override
    public <VO extends @Nullable Object, VR extends @Nullable Object> KTable<K, VR> join(
            KTable<K, VO> other,
            ValueJoiner<? super V, ? super VO, ? extends VR> joiner,
            Named named,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized) {
        return TableJoins.byKey(JoinKind.INNER, this, of(other), joiner, named, materialized);
    }

    @Override
    public <VR extends @Nullable Object, KO extends @Nullable Object, VO extends @Nullable Object> KTable<K, VR> join(
            KTable<KO, VO> other,
            BiFunction<? super K, ? super V, ? extends KO> foreignKeyExtractor,
            ValueJoiner<? super V, ? super VO, ? extends VR> joiner,
            TableJoined<K, KO> tableJoined,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized) {
        return TableJoins.byForeignKey(
                JoinKind.INNER, this, of(other), foreignKeyExtractor, joiner, tableJoined, materialized);
    }

    @Override
    public <VO extends @Nullable Object, VR extends @Nullable Object> KTable<K, VR> leftJoin(
            KTable<K, VO> other,
            ValueJoiner<? super V, ? super VO, ? extends VR> joiner,
            Named named,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized) {
        return TableJoins.byKey(JoinKind.LEFT, this, of(other), joiner, named, materialized);
    }

    @Override
    public <VR extends @Nullable Object, KO extends @Nullable Object, VO extends @Nullable Object>
            KTable<K, VR> leftJoin(
                    KTable<KO, VO> other,
                    BiFunction<? super K, ? super V, ? extends KO> foreignKeyExtractor,
                    ValueJoiner<? super V, ? super VO, ? extends VR> joiner,
                    TableJoined<K, KO> tableJoined,
                    Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized) {
        return TableJoins.byForeignKey(
                JoinKind.LEFT, this, of(other), foreignKeyExtractor, joiner, tableJoined, materialized);
    }

    @Override
    public <VO extends @Nullable Object, VR extends @Nullable Object> KTable<K, VR> outerJoin(
            KTable<K, VO> other,
            ValueJoiner<? super V, ? super VO, ? extends VR> joiner,
            Named named,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized) {
        return TableJoins.byKey(JoinKind.OUTER, this, of(other), joiner, named, materialized);
    }

    @Override
    public @Nullable String queryableStoreName() {
        return queryableName;
    }

    private KTable<K, V> filter(
            Predicate<? super K, ? super V> predicate,
            boolean keepIf,
            Named named,
            Materialized<K, V, ?> materialized) {
        requireNonNull(predicate, "predicate");
        return this.<V>map(
                (key, value) -> Nulls.allow(predicate.test(key, value) == keepIf ? value : null),
                true,
                named,
                materialized);
    }

    private <R extends @Nullable Object> KTable<K, R> map(
            ValueMapperWithKey<? super K, ? super V, ? extends R> mapper,
            boolean filters,
            Named named,
            Materialized<K, R, ?> materialized) {
        StoreOptions<K, R, ?> store = new StoreOptions<>(materialized);
        store.skipIndexIfNameless(flow.graph());
        TableOptions derived = new TableOptions();
        derived.sendsOldValues = filters && sendOldValues(false);
        // In a versioned table a second delete is a version of its own.
        Flow result = flow.then(
                filters ? "KTABLE-FILTER" : "KTABLE-MAPVALUES",
                named,
                Tables.<K, V, R>map(mapper, filters && historyMs < 0, derived));
        return derive(
                result,
                derived,
                store,
                filters ? flow.serdes() : flow.serdes().keyOnly(),
                () -> lookup().<R>map(mapper));
    }

    /** A table with a row for some of this one's. It has a store if that has a name, and is a view otherwise. */
    private <R extends @Nullable Object> KTable<K, R> derive(
            Flow result,
            TableOptions derived,
            StoreOptions<?, ?, ?> store,
            SerdePair inherited,
            Supplier<Lookup<K, R>> view) {
        String storeName = store.givenName();
        if (storeName == null && store.expires()) {
            throw new TopologyException(
                    "The table at %s has a time to live, but no store, since that has no name. Begin with Materialized.as(name)."
                            .formatted(Origin.ofCaller()));
        }
        if (storeName == null) {
            // As in Kafka Streams, options that do not ask for versions end them, also where they bring no store.
            derived.forgetsVersions = !store.isAbsent();
            return new DslTable<>(
                    result.with(store.serdes().or(inherited)),
                    derived,
                    null,
                    derived.forgetsVersions ? -1 : historyMs,
                    view,
                    this::sendOldValues);
        }
        flow.graph().roles().table(storeName, "table");
        SerdePair own = store.serdes().orStore(storeName);
        addStore(result, derived, store, storeName, own.or(inherited.belowDefault()));
        return stored(result.with(own.or(inherited)), derived, store, Lookup.inStore(storeName));
    }

    private long finalAfterMs() {
        Set<Long> found = flow.graph().finalAfterMs(flow.node());
        if (found.size() != 1 || found.contains(-1L)) {
            throw new TopologyException(
                    "The suppression at %s cannot tell when a window closes. Put it below windowed aggregations alone, all with one grace period."
                            .formatted(Origin.ofCaller()));
        }
        return found.iterator().next();
    }
}
