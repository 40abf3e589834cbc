package dev.millrace.streams.simulator;

import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.kstream.Aggregator;
import dev.millrace.streams.kstream.EmitStrategy;
import dev.millrace.streams.kstream.Initializer;
import dev.millrace.streams.kstream.JoinWindows;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.SessionWindows;
import dev.millrace.streams.kstream.StreamJoined;
import dev.millrace.streams.kstream.Suppressed;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.kstream.ValueJoiner;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.api.ContextualProcessor;
import dev.millrace.streams.processor.api.Processor;
import dev.millrace.streams.processor.api.Record;
import dev.millrace.streams.state.BuiltInDslStoreSuppliers;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.TimestampedKeyValueStore;
import dev.millrace.streams.state.ValueAndTimestamp;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * An operator of the DSL whose results are lists of ids, with what a run over some input must give.
 *
 * @param cached whether its table emits at the commit, rather than for each record
 */
record Dsl(Operator operator, boolean cached, boolean inMemory) implements Subject {
    private static final long SIZE_MS = 20_000;
    private static final Duration SIZE = Duration.ofMillis(SIZE_MS);
    private static final Duration FOR_EVER = Duration.ofDays(1);

    enum Operator {
        AGGREGATE,
        WINDOWS,
        SESSIONS,
        INNER_JOIN,
        SUPPRESS,
        ON_WINDOW_CLOSE,
        OUTER_JOIN,
        /** Final results go on into a second store, so that a commit moves them from one changelog to another. */
        SUPPRESS_AND_COLLECT,
        ON_WINDOW_CLOSE_AND_COLLECT,
        /** A table that is restored from its input. Each result lists the whole table. */
        SOURCE_TABLE;

        /** The others need timestamps in order, and so neither a repartition nor a second input. */
        static final List<Operator> IN_ANY_ORDER = List.of(AGGREGATE, WINDOWS, SESSIONS, INNER_JOIN);

        static final List<Operator> FINAL =
                List.of(SUPPRESS, ON_WINDOW_CLOSE, OUTER_JOIN, SUPPRESS_AND_COLLECT, ON_WINDOW_CLOSE_AND_COLLECT);

        /** Whether a result replaces the last one of its key, as opposed to coming once. */
        boolean updates() {
            return compareTo(SESSIONS) <= 0 || collects();
        }

        boolean collects() {
            return this == SUPPRESS_AND_COLLECT || this == ON_WINDOW_CLOSE_AND_COLLECT;
        }
    }

    @Override
    public void build(StreamsBuilder builder, KStream<String, String> stream, String name, Simulation run) {
        Initializer<String> empty = () -> ",";
        Aggregator<String, String, String> append = (key, id, ids) -> ids + id + ",";
        TimeWindows closing = TimeWindows.ofSizeWithNoGrace(SIZE);
        KStream<String, String> results = switch (operator) {
            case AGGREGATE ->
                stream.groupByKey().aggregate(empty, append, store(name)).toStream();
            case WINDOWS ->
                named(stream.groupByKey()
                        .windowedBy(TimeWindows.ofSizeAndGrace(SIZE, FOR_EVER))
                        .aggregate(empty, append, store(name)));
            case SESSIONS ->
                named(stream.groupByKey()
                        .windowedBy(SessionWindows.ofInactivityGapAndGrace(SIZE, FOR_EVER))
                        .aggregate(empty, append, (key, some, more) -> some + more.substring(1), store(name)));
            case SUPPRESS, SUPPRESS_AND_COLLECT ->
                named(stream.groupByKey()
                        .windowedBy(closing)
                        .aggregate(empty, append, store(name))
                        .suppress(Suppressed.untilWindowCloses(Suppressed.BufferConfig.unbounded())
                                .withName(name + "-buffer")));
            case ON_WINDOW_CLOSE, ON_WINDOW_CLOSE_AND_COLLECT ->
                named(stream.groupByKey()
                        .windowedBy(closing)
                        .emitStrategy(EmitStrategy.onWindowClose())
                        .aggregate(empty, append, store(name)));
            case INNER_JOIN, OUTER_JOIN -> join(stream, name);
            case SOURCE_TABLE -> stream.process(() -> lister(Scenario.TABLE), Scenario.TABLE);
        };
        if (operator.collects()) {
            String store = name + "-collected";
            builder.addStateStore(StoreKind.KEY_VALUE.builder(store, run));
            results = results.process(() -> collector(store), store);
        }
        run.scenario.send(results, name, run);
    }

    @Override
    public Check check(Simulation run) {
        return run.scenario.exactlyOnce ? new Exact() : new Complete();
    }

    <K, S extends StateStore> Materialized<K, String, S> store(String name) {
        Materialized<K, String, S> store = Materialized.as(name);
        store.withStoreType(inMemory ? Materialized.StoreType.IN_MEMORY : Materialized.StoreType.ROCKS_DB);
        return cached ? store : store.withCachingDisabled();
    }

    private static KStream<String, String> named(KTable<Windowed<String>, String> table) {
        return table.toStream((key, ids) ->
                key.key() + key.window().start() + "-" + key.window().end());
    }

    /** Even ids are on the left. */
    private KStream<String, String> join(KStream<String, String> stream, String name) {
        KStream<String, String> left = stream.filter((key, id) -> Integer.parseInt(id) % 2 == 0);
        KStream<String, String> right = stream.filter((key, id) -> Integer.parseInt(id) % 2 == 1);
        ValueJoiner<String, String, String> pair =
                (one, other) -> "," + (one == null ? "" : one + ",") + (other == null ? "" : other + ",");
        StreamJoined<String, String, String> stores = StreamJoined.<String, String, String>as(name)
                .withDslStoreSuppliers(
                        inMemory ? BuiltInDslStoreSuppliers.IN_MEMORY : BuiltInDslStoreSuppliers.ROCKS_DB);
        KStream<String, String> joined = operator == Operator.INNER_JOIN
                ? left.join(right, pair, JoinWindows.ofTimeDifferenceAndGrace(SIZE, FOR_EVER), stores)
                : left.outerJoin(right, pair, JoinWindows.ofTimeDifferenceWithNoGrace(SIZE), stores);
        return joined.selectKey((key, ids) -> key + ids);
    }

    private static Processor<String, String, String, String> collector(String name) {
        return new ContextualProcessor<>() {
            @Override
            public void process(Record<String, String> record) {
                KeyValueStore<String, String> store = context().getStateStore(name);
                String key = record.key().substring(0, 1);
                store.put(key, Slots.Slot.concat(store.get(key), record.value()));
                context().forward(record.withKey(key).withValue(store.get(key)));
            }
        };
    }

    private static Processor<String, String, String, String> lister(String table) {
        return new ContextualProcessor<>() {
            @Override
            public void process(Record<String, String> record) {
                StringBuilder ids = new StringBuilder(",");
                TimestampedKeyValueStore<String, String> store = context().getStateStore(table);
                try (KeyValueIterator<String, ValueAndTimestamp<String>> rows = store.all()) {
                    rows.forEachRemaining(row -> ids.append(row.value.value()).append(','));
                }
                context().forward(new Record<>(record.key() + record.timestamp(), ids.toString(), record.timestamp()));
            }
        };
    }

    /** The results of a run over the inputs. One that is not yet due may have come, and those that are must have. */
    private record Results(Map<String, List<Integer>> ids, Set<String> notDue) {
        void add(String key, Input input) {
            ids.computeIfAbsent(key, none -> new ArrayList<>()).add(input.id());
        }
    }

    private Results resultsOf(List<Input> inputs) {
        Results results = new Results(new HashMap<>(), new HashSet<>());
        long now = inputs.stream().mapToLong(Input::time).max().orElse(0);
        switch (operator) {
            case AGGREGATE -> inputs.forEach(input -> results.add(input.key(), input));
            case WINDOWS, SUPPRESS, ON_WINDOW_CLOSE, SUPPRESS_AND_COLLECT, ON_WINDOW_CLOSE_AND_COLLECT -> {
                for (Input input : inputs) {
                    long end = input.time() - input.time() % SIZE_MS + SIZE_MS;
                    if (operator == Operator.WINDOWS || end <= now) {
                        results.add(input.key() + (operator.collects() ? "" : (end - SIZE_MS) + "-" + end), input);
                    }
                }
            }
            case SESSIONS -> byKey(inputs).forEach(ofKey -> addSessions(ofKey, results));
            case INNER_JOIN, OUTER_JOIN -> byKey(inputs).forEach(ofKey -> addPairs(ofKey, now, results));
            case SOURCE_TABLE -> {
                Map<String, Integer> table = new HashMap<>();
                for (Input input : inputs) {
                    table.compute(input.key(), (key, old) -> input.action() == Input.Action.DELETE ? null : input.id());
                    results.ids.put(input.key() + input.time(), new ArrayList<>(table.values()));
                }
            }
        }
        results.ids.values().forEach(Collections::sort);
        return results;
    }

    private static Collection<List<Input>> byKey(List<Input> inputs) {
        return inputs.stream()
                .sorted(Comparator.comparingLong(Input::time))
                .collect(Collectors.groupingBy(Input::key))
                .values();
    }

    private static void addSessions(List<Input> inputs, Results results) {
        for (int first = 0, last = 0; last < inputs.size(); last++) {
            long end = inputs.get(last).time();
            if (last + 1 == inputs.size() || inputs.get(last + 1).time() - end > SIZE_MS) {
                String key = inputs.get(first).key() + inputs.get(first).time() + "-" + end;
                inputs.subList(first, last + 1).forEach(input -> results.add(key, input));
                first = last + 1;
            }
        }
    }

    private void addPairs(List<Input> inputs, long now, Results results) {
        for (Input input : inputs) {
            boolean alone = true;
            for (Input other : inputs) {
                if (input.id() % 2 != other.id() % 2 && Math.abs(input.time() - other.time()) <= SIZE_MS) {
                    alone = false;
                    if (input.id() % 2 == 0) {
                        results.ids.put(
                                input.key() + "," + input.id() + "," + other.id() + ",",
                                Arrays.asList(input.id(), other.id()));
                    }
                }
            }
            if (alone && operator == Operator.OUTER_JOIN && now - input.time() > SIZE_MS) {
                String key = input.key() + "," + input.id() + ",";
                results.add(key, input);
                // The join releases several at a time, so only the closing record is sure to release it.
                if (now < Feed.CLOSING_TIME) {
                    results.notDue.add(key);
                }
            }
        }
    }

    private static List<Integer> idsOf(String text) {
        List<Integer> ids = new ArrayList<>();
        for (int from = 1, to; (to = text.indexOf(',', from)) > 0; from = to + 1) {
            ids.add(Integer.parseInt(text, from, to, 10));
        }
        Collections.sort(ids);
        return ids;
    }

    private final class Exact implements Check {
        private final Map<String, List<Integer>> found = new HashMap<>();

        @Override
        public String output(Log.Entry entry, Audit.Task task) {
            String value = entry.value();
            boolean again = (value == null ? found.remove(entry.key()) : found.put(entry.key(), idsOf(value))) != null;
            return again && !operator.updates() ? "has committed " + entry + " twice" : null;
        }

        @Override
        public String verify(Audit.Task task) {
            Results expected = resultsOf(task.inputs);
            expected.notDue.stream().filter(key -> !found.containsKey(key)).forEach(expected.ids::remove);
            return found.equals(expected.ids)
                    ? null
                    : "has the results %s, where %s are right"
                            .formatted(new TreeMap<>(found), new TreeMap<>(expected.ids));
        }
    }

    /** Each right result has come, perhaps under another key and with more in it. */
    private final class Complete implements Check {
        private final Map<Integer, List<List<Integer>>> foundById = new HashMap<>();

        @Override
        public String output(Log.Entry entry, Audit.Task task) {
            List<Integer> ids = entry.value() == null ? List.of() : idsOf(entry.value());
            ids.forEach(id ->
                    foundById.computeIfAbsent(id, none -> new ArrayList<>()).add(ids));
            return null;
        }

        @Override
        public String verify(Audit.Task task) {
            Results expected = resultsOf(task.inputs);
            expected.ids.keySet().removeAll(expected.notDue);
            for (Map.Entry<String, List<Integer>> result : expected.ids.entrySet()) {
                List<Integer> ids = result.getValue();
                if (!task.overwritten
                        && !ids.isEmpty()
                        && foundById.getOrDefault(ids.get(ids.size() - 1), List.of()).stream()
                                .noneMatch(found -> found.containsAll(ids))) {
                    return "lacks the result " + result;
                }
            }
            return null;
        }
    }
}
