package dev.millrace.streams.internal.dsl;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.internal.core.Origin;
import dev.millrace.streams.internal.operator.JoinKind;
import dev.millrace.streams.internal.operator.Stateless;
import dev.millrace.streams.internal.operator.StreamJoin;
import dev.millrace.streams.internal.plan.Draft;
import dev.millrace.streams.internal.plan.SerdePair;
import dev.millrace.streams.kstream.JoinWindows;
import dev.millrace.streams.kstream.StreamJoined;
import dev.millrace.streams.kstream.ValueJoinerWithKey;
import dev.millrace.streams.state.BuiltInDslStoreSuppliers;
import dev.millrace.streams.state.DslStoreSuppliers;
import dev.millrace.streams.state.WindowBytesStoreSupplier;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

/** Reads a {@link StreamJoined}, and builds the join of two streams that it is for. */
final class StreamJoins<K, L, R> extends StreamJoined<K, L, R> {
    private static final String IN_CODE = "StreamJoined";
    private static final String SHARED = "KSTREAM-OUTERSHARED";

    private final JoinKind kind;
    private final JoinWindows windows;

    StreamJoins(JoinKind kind, JoinWindows windows, StreamJoined<K, L, R> given) {
        super(requireNonNull(given, "streamJoined"));
        this.kind = kind;
        this.windows = requireNonNull(windows, "windows");
        check(thisStoreSupplier);
        check(otherStoreSupplier);
        if (thisStoreSupplier != null
                && otherStoreSupplier != null
                && thisStoreSupplier.name().equals(otherStoreSupplier.name())) {
            throw new StreamsException(
                    "Both stores of a join are named \"%s\". Rename one.".formatted(thisStoreSupplier.name()));
        }
    }

    <V> Flow join(
            DslStream<K, L> leftStream,
            DslStream<K, R> rightStream,
            ValueJoinerWithKey<? super K, ? super L, ? super R, ? extends V> joiner) {
        requireNonNull(joiner, "joiner");
        String given = Options.checked(name);
        SerdePair leftGiven = SerdePair.of(keySerde, valueSerde);
        SerdePair rightGiven = SerdePair.of(keySerde, otherValueSerde);
        Flow left = leftStream.keyedForJoin(given == null ? null : given + "-left", leftGiven, "left");
        Flow right = rightStream.keyedForJoin(given == null ? null : given + "-right", rightGiven, "right");
        Graph graph = left.graph();
        String leftKeep = graph.name("KSTREAM-WINDOWED", given, "-this-windowed");
        String rightKeep = graph.name("KSTREAM-WINDOWED", given, "-other-windowed");
        Side leftSide = side(graph, kind == JoinKind.OUTER, "this", thisStoreSupplier);
        Side rightSide = side(graph, kind != JoinKind.INNER, "other", otherStoreSupplier);
        String merge = graph.name("KSTREAM-MERGE", given, "-merge");

        SerdePair leftSerdes = addStore(graph, leftSide, leftGiven, left, thisStoreSupplier);
        SerdePair rightSerdes = addStore(graph, rightSide, rightGiven, right, otherStoreSupplier);
        StreamJoin.Waiting<K, L, R> waiting =
                kind == JoinKind.INNER ? null : waiting(graph, leftSide, leftSerdes, rightSerdes);
        StreamJoin<K, L, R, V> join = new StreamJoin<>(kind, windows, joiner, leftSide.store, rightSide.store, waiting);
        Flow lefts = left.then(leftKeep, StreamJoin.keep(leftSide.store)).using(Set.of(leftSide.store));
        Flow rights = right.then(rightKeep, StreamJoin.keep(rightSide.store)).using(Set.of(rightSide.store));
        lefts = lefts.then(leftSide.node, join.leftSide()).using(Set.of(rightSide.store));
        rights = rights.then(rightSide.node, join.rightSide()).using(Set.of(leftSide.store));
        Flow result = lefts.joinedWith(rights, merge, Stateless.passThrough());
        if (waiting != null) {
            lefts.using(Set.of(waiting.store()));
            rights.using(Set.of(waiting.store()));
            graph.keepNullKeysAbove(merge);
        } else if (left.node().equals(right.node())) {
            Origin origin = Origin.ofCaller();
            graph.offer(Optimization.SINGLE_STORE_SELF_JOIN, () -> {
                graph.remove(rightKeep, leftSide.node, rightSide.node);
                graph.removeStore(rightSide.store);
                graph.replace(
                        new Draft.Processor(leftKeep, origin, graph.parentsOf(leftKeep), Stateless.passThrough()));
                graph.replace(new Draft.Processor(merge, origin, List.of(leftKeep), join.withItself()));
                graph.connect(merge, Set.of(leftSide.store));
            });
        }
        return result.with(leftGiven.or(left.serdes().belowDefault()).keyOnly());
    }

    private record Side(String generated, String node, String store) {}

    private Side side(Graph graph, boolean outer, String which, @Nullable WindowBytesStoreSupplier supplier) {
        String prefix = prefixOf(outer, which);
        String generated = graph.nextName(prefix);
        String suffix = (outer ? "-outer-" : "-") + which + "-join";
        int offset = which.equals("this") ? 0 : 1;
        String base = storeName == null
                ? generated
                : oldNumber() < 0 ? storeName + suffix : Roles.numbered(prefix, oldNumber() + offset);
        String store = supplier != null ? supplier.name() : base + "-store";
        graph.roles()
                .joinStore(
                        store,
                        offset == 0 ? "join's left side" : "join's right side",
                        prefix,
                        suffix + "-store",
                        leftPrefix(),
                        offset,
                        offset == 0 ? "withThisStoreSupplier" : "withOtherStoreSupplier");
        return new Side(generated, name == null ? generated : name + suffix, store);
    }

    private static String prefixOf(boolean outer, String which) {
        return (outer ? "KSTREAM-OUTER" : "KSTREAM-JOIN") + which.toUpperCase(Locale.ROOT);
    }

    private String leftPrefix() {
        return prefixOf(kind == JoinKind.OUTER, "this");
    }

    /** The number of the left store's generated name, if the stores are given that, which brings back all of theirs; or -1. */
    private long oldNumber() {
        return Roles.numberIn(storeName, leftPrefix(), "-store");
    }

    private SerdePair addStore(
            Graph graph, Side side, SerdePair given, Flow input, @Nullable WindowBytesStoreSupplier supplier) {
        Map<String, String> settings = new HashMap<>(topicConfig);
        if (supplier == null) {
            settings.put(TopicConfig.CLEANUP_POLICY_CONFIG, "delete");
        } else {
            settings.putIfAbsent(TopicConfig.CLEANUP_POLICY_CONFIG, "compact,delete");
        }
        SerdePair serdes = given.orStore(side.store).or(input.serdes().belowDefault());
        graph.add(StoreOptions.ofOperator(dslStoreSuppliers, loggingEnabled ? settings : null)
                .joinStore(side.store, serdes, windows, supplier));
        return serdes;
    }

    private StreamJoin.Waiting<K, L, R> waiting(Graph graph, Side left, SerdePair leftSerdes, SerdePair rightSerdes) {
        String base = thisStoreSupplier != null ? thisStoreSupplier.name() : storeName;
        String suffix = (kind == JoinKind.LEFT ? "-left" : "-outer") + "-shared-join-store";
        String store = base == null
                ? graph.roles().generated(SHARED + left.generated.substring(left.generated.lastIndexOf('-'))) + "-store"
                : thisStoreSupplier == null && oldNumber() >= 0
                        ? Roles.numbered(SHARED, oldNumber()) + "-store"
                        : base + suffix;
        graph.roles().joinStore(store, "join's unmatched records", SHARED, suffix, leftPrefix(), 0, null);
        DslStoreSuppliers type = thisStoreSupplier == null
                ? dslStoreSuppliers
                : thisStoreSupplier.get().persistent()
                        ? BuiltInDslStoreSuppliers.ROCKS_DB
                        : BuiltInDslStoreSuppliers.IN_MEMORY;
        graph.add(StoreOptions.ofOperator(type, loggingEnabled ? topicConfig : null)
                .byteStore(store));
        return new StreamJoin.Waiting<>(
                store,
                graph.inStore(store, leftSerdes, true, IN_CODE),
                graph.inStore(store, leftSerdes, false, IN_CODE),
                graph.inStore(store, rightSerdes, false, IN_CODE));
    }

    private void check(@Nullable WindowBytesStoreSupplier supplier) {
        long retentionMs = Durations.sum(windows.size(), windows.gracePeriodMs());
        if (supplier != null
                && (!supplier.retainDuplicates()
                        || supplier.windowSize() != windows.size()
                        || supplier.retentionPeriod() != retentionMs)) {
            throw new StreamsException(
                    "The store \"%s\" does not fit its join. It must keep duplicates, in windows of %d ms, for %d ms."
                            .formatted(supplier.name(), windows.size(), retentionMs));
        }
    }
}
