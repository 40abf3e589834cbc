package dev.millrace.verification.differential.millrace;

import static dev.millrace.verification.differential.millrace.Scene.dice;
import static dev.millrace.verification.differential.millrace.Stateful.AGGREGATOR;
import static dev.millrace.verification.differential.millrace.Stateful.EMPTY;
import static dev.millrace.verification.differential.millrace.Stateful.JOINER;
import static dev.millrace.verification.differential.millrace.Stateful.REDUCER;
import static dev.millrace.verification.differential.millrace.Stateful.filter;
import static dev.millrace.verification.differential.millrace.Stateful.groupByKey;
import static dev.millrace.verification.differential.millrace.Stateful.mapValues;
import static dev.millrace.verification.differential.millrace.Stateful.toStream;
import static dev.millrace.verification.differential.millrace.Stateful.toTable;
import static dev.millrace.verification.differential.millrace.Stateless.KEY;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.kstream.Aggregator;
import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.KGroupedTable;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.KeyValueMapper;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Reducer;
import dev.millrace.streams.kstream.Suppressed;
import dev.millrace.streams.kstream.TableJoined;
import dev.millrace.streams.kstream.ValueTransformerWithKey;
import dev.millrace.streams.kstream.ValueTransformerWithKeySupplier;
import dev.millrace.streams.processor.ProcessorContext;
import dev.millrace.streams.state.KeyValueStore;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.kafka.common.utils.Bytes;

/** What is made of tables: regrouping, transformers, and joins by key and by foreign key. */
final class Tables {
    private static final Reducer<String> SUBTRACTOR = (sum, value) -> REDUCER.apply(sum, "-" + value);
    private static final KeyValueMapper<String, String, KeyValue<String, String>> REGROUP =
            (key, value) -> KeyValue.pair(KEY.apply(key, value), dice(11, key, value) == 0 ? null : value);

    private Tables() {}

    static void define(BiConsumer<String, Operator> add) {
        add.accept("regroup count", (s, in) -> count(s, groupBy(s, toTable(s, in))));
        add.accept("regroup reduce", (s, in) -> toStream(s, reduce(s, groupBy(s, any(s, in)))));
        add.accept("regroup aggregate", (s, in) -> toStream(s, aggregate(s, groupBy(s, any(s, in)))));
        add.accept("transformValues", (s, in) -> toStream(s, transformValues(s, toTable(s, in), true)));
        add.accept(
                "join to a transformer",
                (s, in) -> Stateful.leftJoin(s, in, transformValues(s, toTable(s, s.stream("c")), true)));
        for (String kind : List.of("inner", "left", "outer")) {
            add.accept(
                    "table " + kind + " join", (s, in) -> toStream(s, join(s, kind, any(s, in), view(s, s.table()))));
        }
        add.accept(
                "foreign-key join", (s, in) -> toStream(s, foreignKeyJoin(s, false, any(s, in), view(s, s.table()))));
        add.accept(
                "foreign-key leftJoin",
                (s, in) -> toStream(s, foreignKeyJoin(s, true, any(s, in), view(s, s.table()))));
        add.accept("table chain", (s, in) -> toStream(s, chain(s, any(s, in))));
        add.accept("join to a table chain", (s, in) -> Stateful.leftJoin(s, in, chain(s, any(s, s.stream("c")))));
    }

    static void defineWhole(BiConsumer<String, Consumer<Scene>> add) {
        add.accept(
                "table joined to itself", s -> s.out(toStream(s, join(s, "outer", s.table(), filter(s, s.table())))));
        add.accept(
                "foreign key to itself", s -> s.out(toStream(s, foreignKeyJoin(s, s.oneIn(2), s.table(), s.table()))));
        add.accept("one regrouping, two aggregations", s -> {
            KGroupedTable<String, String> groups = groupBy(s, s.table());
            s.out(count(s, groups));
            s.out(toStream(s, aggregate(s, groups)));
        });
        add.accept("versioned table", s -> s.out(toStream(s, view(s, versioned(s, "table")))));
        add.accept(
                "versioned toTable",
                s -> s.out(toStream(s, s.builder.stream("a", apart(s)).toTable(s.versionedStore()))));
        add.accept(
                "versioned view",
                s -> s.out(toStream(
                        s,
                        versioned(s, "table")
                                .mapValues(Stateless.VALUE, s.versionedStore())
                                .filter(Stateless.MOST, s.versionedStore()))));
        add.accept(
                "versioned aggregate",
                s -> s.out(toStream(
                        s,
                        groupByKey(s, s.stream("a"))
                                .aggregate(EMPTY, (key, value, sum) -> value + dice(99, sum), s.versionedStore()))));
        add.accept(
                "versioned regrouping",
                s -> s.out(toStream(s, aggregate(s, groupBy(s, view(s, versioned(s, "table")))))));
        add.accept(
                "join to a versioned table",
                s -> s.out(Stateful.leftJoin(s, s.stream("a"), view(s, versioned(s, "table")))));
        add.accept(
                "versioned table join",
                s -> s.out(toStream(
                        s,
                        join(
                                s,
                                s.anyOf(List.of("inner", "left", "outer")),
                                view(s, versioned(s, "a")),
                                s.oneIn(2) ? s.table() : versioned(s, "table")))));
        add.accept("versions end at options without a store", s -> {
            KTable<String, String> versions = versioned(s, "a");
            Materialized<String, String, KeyValueStore<Bytes, byte[]>> options =
                    Materialized.with(s.serde(), s.serde());
            KTable<String, String> plain = switch (s.below(3)) {
                case 0 -> versions.filter(Stateless.MOST, options);
                case 1 -> versions.mapValues(Stateless.VALUE, options);
                default -> versions.transformValues(() -> new Stamper(false), options);
            };
            s.out(toStream(
                    s,
                    switch (s.below(4)) {
                        case 0 -> join(s, "outer", plain, s.table());
                        case 1 -> aggregate(s, groupBy(s, plain));
                        case 2 -> foreignKeyJoin(s, true, plain, s.table());
                        default -> passedAtOnce(filter(s, plain));
                    }));
        });
        add.accept(
                "versioned foreign-key join",
                s -> s.out(toStream(s, foreignKeyJoin(s, s.oneIn(2), versioned(s, "a"), versioned(s, "table")))));
    }

    private static String foreignKey(String value) {
        return dice(7, value) == 0 ? null : List.of("a", "ab", "b", "").get(dice(4, value, "f"));
    }

    static KTable<String, String> versioned(Scene s, String topic) {
        return s.builder.table(topic, apart(s), s.versionedStore());
    }

    /**
     * No delete has the time of a put, after which Kafka Streams takes an older version for the newest. That holds also for
     * the rows that a mapper, or a filter below it, deletes.
     */
    private static Consumed<String, String> apart(Scene s) {
        return s.consumed().withTimestampExtractor((record, time) -> {
            String mapped = record.value() == null ? null : Stateless.VALUE.apply((String) record.value());
            int deletedAt = record.value() == null
                    ? 1
                    : mapped == null ? 2 : Stateless.MOST.test((String) record.key(), mapped) ? 0 : 3;
            return record.timestamp() / 4 * 4 + deletedAt;
        });
    }

    /** A table of the stream, of a kind that the seed draws. */
    static KTable<String, String> any(Scene s, KStream<String, String> in) {
        return view(s, s.oneIn(3) ? Stateful.reduce(s, groupByKey(s, in)) : toTable(s, in));
    }

    private static KTable<String, String> view(Scene s, KTable<String, String> table) {
        return switch (s.below(4)) {
            case 0 -> filter(s, table);
            case 1 -> mapValues(s, table);
            default -> table;
        };
    }

    /** Each link asks the one above for old values, look-ups or neither. */
    private static KTable<String, String> chain(Scene s, KTable<String, String> first) {
        KTable<String, String> table = first;
        for (int links = 2 + s.below(2); links > 0; links--) {
            table = switch (s.below(7)) {
                case 0 -> filter(s, table);
                case 1 -> mapValues(s, table);
                case 2 -> transformValues(s, table, false);
                case 3 -> aggregate(s, groupBy(s, table));
                case 4 -> links > 1 ? passedAtOnce(table) : Windowing.forAWhile(s, table);
                case 5 -> foreignKeyJoin(s, s.oneIn(2), table, s.table());
                default -> joinWithOldValues(s, table);
            };
        }
        return table;
    }

    /** Where both sides may change at once, Kafka Streams has right old values only from the cache of a join's store. */
    private static KTable<String, String> joinWithOldValues(Scene s, KTable<String, String> table) {
        if (!s.hasTable()) {
            return join(s, s.anyOf(List.of("inner", "left", "outer")), table, s.table());
        }
        return s.trial.cache() && s.explicit()
                ? table.leftJoin(s.table(), JOINER, s.store().withCachingEnabled())
                : table.outerJoin(s.table(), JOINER);
    }

    /** For a suppression whose old values may be used, which Kafka Streams gets wrong for a key that it has held. */
    private static KTable<String, String> passedAtOnce(KTable<String, String> table) {
        return table.suppress(Suppressed.untilTimeLimit(Duration.ZERO, Suppressed.BufferConfig.unbounded()));
    }

    private static KGroupedTable<String, String> groupBy(Scene s, KTable<String, String> table) {
        return s.explicit() ? table.groupBy(REGROUP, s.grouped()) : table.groupBy(REGROUP);
    }

    private static KStream<String, String> count(Scene s, KGroupedTable<String, String> groups) {
        if (s.explicit()) {
            return Stateful.written(
                    s,
                    s.explicit()
                            ? groups.count(s.named(), s.store(Stateful.longs(s)))
                            : groups.count(s.store(Stateful.longs(s))));
        }
        return Stateful.written(s, s.explicit() ? groups.count(s.named()) : groups.count());
    }

    private static KTable<String, String> reduce(Scene s, KGroupedTable<String, String> groups) {
        if (s.explicit()) {
            return s.explicit()
                    ? groups.reduce(REDUCER, SUBTRACTOR, s.named(), s.store())
                    : groups.reduce(REDUCER, SUBTRACTOR, s.store());
        }
        return groups.reduce(REDUCER, SUBTRACTOR);
    }

    private static KTable<String, String> aggregate(Scene s, KGroupedTable<String, String> groups) {
        Aggregator<String, String, String> subtractor = (key, value, sum) -> SUBTRACTOR.apply(sum, value);
        if (s.explicit()) {
            return s.explicit()
                    ? groups.aggregate(EMPTY, AGGREGATOR, subtractor, s.named(), s.store())
                    : groups.aggregate(EMPTY, AGGREGATOR, subtractor, s.store());
        }
        return s.explicit()
                ? groups.aggregate(EMPTY, AGGREGATOR, subtractor, s.named())
                : groups.aggregate(EMPTY, AGGREGATOR, subtractor);
    }

    private static KTable<String, String> transformValues(Scene s, KTable<String, String> table, boolean stamps) {
        ValueTransformerWithKeySupplier<String, String, String> supplier = () -> new Stamper(stamps);
        if (s.explicit()) {
            return s.explicit()
                    ? table.transformValues(supplier, s.store(), s.named())
                    : table.transformValues(supplier, s.store());
        }
        return s.explicit() ? table.transformValues(supplier, s.named()) : table.transformValues(supplier);
    }

    private static KTable<String, String> join(
            Scene s, String kind, KTable<String, String> left, KTable<String, String> right) {
        int spelling = (s.explicit() ? 1 : 0) + (s.explicit() ? 2 : 0);
        return switch (kind + spelling) {
            case "inner0" -> left.join(right, JOINER);
            case "inner1" -> left.join(right, JOINER, s.named());
            case "inner2" -> left.join(right, JOINER, s.store());
            case "inner3" -> left.join(right, JOINER, s.named(), s.store());
            case "left0" -> left.leftJoin(right, JOINER);
            case "left1" -> left.leftJoin(right, JOINER, s.named());
            case "left2" -> left.leftJoin(right, JOINER, s.store());
            case "left3" -> left.leftJoin(right, JOINER, s.named(), s.store());
            case "outer0" -> left.outerJoin(right, JOINER);
            case "outer1" -> left.outerJoin(right, JOINER, s.named());
            case "outer2" -> left.outerJoin(right, JOINER, s.store());
            default -> left.outerJoin(right, JOINER, s.named(), s.store());
        };
    }

    private static KTable<String, String> foreignKeyJoin(
            Scene s, boolean keepsLeft, KTable<String, String> left, KTable<String, String> right) {
        BiFunction<String, String, String> withKey = (key, value) -> foreignKey(key + value);
        int spelling = (s.explicit() ? 1 : 0) + (s.explicit() ? 2 : 0);
        return switch (spelling + (keepsLeft ? 4 : 0)) {
            case 0 -> left.join(right, Tables::foreignKey, JOINER);
            case 1 -> left.join(right, withKey, JOINER, TableJoined.as(s.name()));
            case 2 -> left.join(right, withKey, JOINER, s.store());
            case 3 -> left.join(right, Tables::foreignKey, JOINER, TableJoined.as(s.name()), s.store());
            case 4 -> left.leftJoin(right, Tables::foreignKey, JOINER);
            case 5 -> left.leftJoin(right, withKey, JOINER, TableJoined.as(s.name()));
            case 6 -> left.leftJoin(right, withKey, JOINER, s.store());
            default -> left.leftJoin(right, Tables::foreignKey, JOINER, TableJoined.as(s.name()), s.store());
        };
    }

    /** Shows the timestamp that it is given, adds a header and revives deleted rows, or else is a plain function of the row. */
    private static final class Stamper implements ValueTransformerWithKey<String, String, String> {
        private final boolean stamps;
        private ProcessorContext context;

        Stamper(boolean stamps) {
            this.stamps = stamps;
        }

        @Override
        public void init(ProcessorContext given) {
            context = given;
        }

        @Override
        public String transform(String key, String value) {
            if (!stamps) {
                return value == null ? null : Stateless.VALUE.apply(key + value);
            }
            context.headers().add("stamped", null);
            return dice(value == null ? 2 : 9, key, value) == 0 ? null : value + "t" + context.timestamp();
        }

        @Override
        public void close() {}
    }
}
