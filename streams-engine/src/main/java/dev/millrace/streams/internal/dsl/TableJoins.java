package dev.millrace.streams.internal.dsl;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.internal.format.Answer;
import dev.millrace.streams.internal.operator.ForeignKeyJoin;
import dev.millrace.streams.internal.operator.JoinKind;
import dev.millrace.streams.internal.operator.Lookup;
import dev.millrace.streams.internal.operator.TableJoin;
import dev.millrace.streams.internal.operator.TableOptions;
import dev.millrace.streams.internal.plan.SerdeChoice;
import dev.millrace.streams.internal.plan.SerdePair;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Named;
import dev.millrace.streams.kstream.TableJoined;
import dev.millrace.streams.kstream.ValueJoiner;
import dev.millrace.streams.processor.StreamPartitioner;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serdes;
import org.jspecify.annotations.Nullable;

/** Builds the joins of two tables. */
final class TableJoins {
    private static final String FOREIGN = "KTABLE-FK-JOIN";
    private static final String IN_CODE = "the Consumed or Materialized of the joined table";

    private TableJoins() {}

    static <K, L, R, V> KTable<K, V> byKey(
            JoinKind kind,
            DslTable<K, L> left,
            DslTable<K, R> right,
            ValueJoiner<? super L, ? super R, ? extends V> joiner,
            Named named,
            Materialized<K, V, ?> materialized) {
        Graph graph = left.flow().graph();
        String name = Options.nameOf(named);
        StoreOptions<K, V, ?> store = new StoreOptions<>(materialized);
        String storeName = store.isAbsent() ? null : store.name("KTABLE-MERGE", graph);
        String merge = graph.name("KTABLE-MERGE", name);
        if (kind.keeps(true)) {
            left.sendOldValues(true);
        }
        if (kind.keeps(false)) {
            right.sendOldValues(true);
        }
        TableOptions options = new TableOptions();
        TableJoin<K, L, R, V> join =
                new TableJoin<>(kind, left.lookup(), right.lookup(), requireNonNull(joiner, "joiner"), options);
        Flow lefts = left.flow()
                .then(graph.name("KTABLE-JOINTHIS", name, "-join-this"), join.leftSide())
                .using(join.right().stores());
        Flow rights = right.flow()
                .then(graph.name("KTABLE-JOINOTHER", name, "-join-other"), join.rightSide())
                .using(join.left().stores());
        SerdePair own = storeName == null ? SerdePair.NONE : store.serdes().orStore(storeName);
        Flow result = lefts.joinedWith(rights, merge, join.result())
                .with(own.or(lefts.serdes().keyOnly()));
        if (storeName != null) {
            graph.roles().table(storeName, "table");
            DslTable.addStore(result, options, store, storeName, result.serdes());
        }
        return new DslTable<>(
                result,
                options,
                storeName,
                store.historyMs(),
                () -> storeName == null ? join.lookup() : Lookup.inStore(storeName),
                force -> {
                    left.sendOldValues(true);
                    return right.sendOldValues(true);
                });
    }

    static <K, L, F, R, V> KTable<K, V> byForeignKey(
            JoinKind kind,
            DslTable<K, L> left,
            DslTable<F, R> right,
            BiFunction<? super K, ? super L, ? extends F> foreignKey,
            ValueJoiner<? super L, ? super R, ? extends V> joiner,
            TableJoined<K, F> tableJoined,
            Materialized<K, V, ?> materialized) {
        requireNonNull(foreignKey, "foreignKeyExtractor");
        requireNonNull(joiner, "joiner");
        OfTableJoined<K, F> given = new OfTableJoined<>(requireNonNull(tableJoined, "tableJoined"));
        Flow lefts = left.flow();
        Flow rights = right.flow();
        Graph graph = lefts.graph();
        lefts.sourcesWith(rights);
        BinaryOperator<String> names = (prefix, suffix) -> graph.name(prefix, given.name(), suffix);
        String subscriptions = Part.SUBSCRIPTIONS.nameIn(graph, given.name());
        String subscribe = names.apply(FOREIGN + "-SUBSCRIPTION-REGISTRATION", "-subscription-registration-processor");
        String subscriptionSink = names.apply("KTABLE-SINK", "-subscription-registration-sink");
        String subscriptionSource = names.apply("KTABLE-SOURCE", "-subscription-registration-source");
        String subscribers = Part.SUBSCRIBERS.nameIn(graph, given.name());
        String receive = names.apply(FOREIGN + "-SUBSCRIPTION-PROCESSOR", "-subscription-receive");
        String answerSubscription = names.apply(FOREIGN + "-SUBSCRIPTION-PROCESSOR", "-subscription-join-foreign");
        String answerChange = names.apply(FOREIGN + "-SUBSCRIPTION-PROCESSOR", "-foreign-join-subscription");
        String answers = Part.ANSWERS.nameIn(graph, given.name());
        String answerSink = names.apply("KTABLE-SINK", "-subscription-response-sink");
        String answerSource = names.apply("KTABLE-SOURCE", "-subscription-response-source");
        String resolve =
                names.apply(FOREIGN + "-SUBSCRIPTION-RESPONSE-RESOLVER-PROCESSOR", "-subscription-response-resolver");
        String output = names.apply(FOREIGN + "-OUTPUT", "-result");

        ForeignKeyJoin<K, L, F, R, V> join = new ForeignKeyJoin<>(
                kind.keeps(true),
                foreignKey,
                joiner,
                subscribers,
                graph.inTopic(subscriptions, "-pk", lefts.serdes(), true, IN_CODE),
                graph.inTopic(subscriptions, "-vh", lefts.serdes(), false, IN_CODE),
                graph.inTopic(subscriptions, "-fk", rights.serdes(), true, IN_CODE),
                graph.inTopic(answers, "", rights.serdes(), false, IN_CODE));
        left.sendOldValues(true);
        right.sendOldValues(true);
        Lookup<K, L> leftRows = left.lookup();
        Lookup<F, R> rightRows = right.lookup();
        graph.add(StoreOptions.ofOperator(null, Map.of()).byteStore(subscribers));

        lefts.then(subscribe, join.subscribe());
        Flow subscribed = graph.through(
                subscriptions,
                subscriptionSink,
                subscriptionSource,
                List.of(subscribe),
                new SerdePair(rights.serdes().key(), SerdeChoice.of(Serdes.ByteArray())),
                given.toRight(),
                OptionalInt.empty());
        subscribed
                .then(receive, join.receive())
                .using(Set.of(subscribers))
                .then(answerSubscription, join.answerSubscription(rightRows))
                .using(rightRows.stores());
        rights.then(answerChange, join.answerChange()).using(Set.of(subscribers));
        Flow answered = graph.through(
                answers,
                answerSink,
                answerSource,
                List.of(answerSubscription, answerChange),
                new SerdePair(lefts.serdes().key(), SerdeChoice.of(Answer.SERDE)),
                given.toLeft(),
                OptionalInt.empty());
        graph.copartition(subscribed.sourcesWith(rights));
        graph.copartition(answered.sourcesWith(lefts));

        StoreOptions<K, V, ?> store = new StoreOptions<>(materialized);
        String storeName = store.name(FOREIGN + "-OUTPUT", graph);
        graph.roles().table(storeName, "table");
        SerdePair serdes = store.serdes().orStore(storeName).or(lefts.serdes().keyOnly());
        return DslTable.<K, V>fromUpdates(
                        answered.then(resolve, join.resolve(leftRows)).using(leftRows.stores()),
                        output,
                        store,
                        storeName,
                        serdes,
                        new SerdePair(lefts.serdes().key().or(serdes.key().belowDefault()), serdes.value()))
                .queryableAs(storeName);
    }

    /** What a foreign-key join keeps on the brokers. A join that is given the generated name of the first has all three back. */
    private enum Part {
        SUBSCRIPTIONS("REGISTRATION", "registration", "-topic", 0),
        SUBSCRIBERS("STATE-STORE", "store", "", 4),
        ANSWERS("RESPONSE", "response", "-topic", 8);

        private final String prefix;
        private final String suffix;
        private final String ending;

        /** How far its generated number lies above the first part's. */
        private final int offset;

        Part(String generated, String named, String ending, int offset) {
            this.prefix = FOREIGN + "-SUBSCRIPTION-" + generated;
            this.suffix = "-subscription-" + named;
            this.ending = ending;
            this.offset = offset;
        }

        String nameIn(Graph graph, @Nullable String join) {
            String usual = graph.name(prefix, join, suffix);
            long first = Roles.numberIn(join, SUBSCRIPTIONS.prefix, "");
            String name = (first < 0 ? usual : Roles.numbered(prefix, first + offset)) + ending;
            graph.roles()
                    .foreignKeyPart(
                            name,
                            !ending.isEmpty(),
                            "foreign-key join's " + name().toLowerCase(Locale.ROOT),
                            this::joinOf);
            return name;
        }

        private String joinOf(String part) {
            long number = Roles.numberIn(part, prefix, ending);
            return number < 0
                    ? Roles.without(part, suffix + ending)
                    : Roles.numbered(SUBSCRIPTIONS.prefix, number - offset);
        }
    }

    private static final class OfTableJoined<K, F> extends TableJoined<K, F> {
        OfTableJoined(TableJoined<K, F> joined) {
            super(joined);
        }

        @Nullable
        String name() {
            return Options.checked(name);
        }

        @Nullable
        StreamPartitioner<F, Object> toRight() {
            return otherPartitioner == null ? null : byKeyAlone(otherPartitioner);
        }

        /** Without a partitioner, an answer goes to where its subscription came from. */
        StreamPartitioner<K, Answer> toLeft() {
            return partitioner != null
                    ? byKeyAlone(partitioner)
                    : (topic, key, answer, count) ->
                            answer.partition() < 0 ? Optional.empty() : Optional.of(Set.of(answer.partition()));
        }

        private static <T, M> StreamPartitioner<T, M> byKeyAlone(StreamPartitioner<T, Void> given) {
            return new ByKeyAlone<>(given);
        }
    }

    /** Hides the join's own message from the user's partitioner. */
    private record ByKeyAlone<K, M>(StreamPartitioner<K, Void> given) implements StreamPartitioner<K, M> {
        @Override
        public Optional<Set<Integer>> partitions(String topic, K key, M message, int count) {
            return partitions(topic, key, message, new RecordHeaders(), count);
        }

        @Override
        public Optional<Set<Integer>> partitions(String topic, K key, M message, Headers headers, int count) {
            Optional<Set<Integer>> partitions = given.partitions(topic, key, Nulls.allow(null), headers, count);
            if (partitions.isPresent() && partitions.get().size() != 1) {
                throw new StreamsException(
                        "A foreign-key join's partitioner named the partitions %s. It must name exactly one."
                                .formatted(partitions.get()));
            }
            return partitions;
        }
    }
}
