package dev.millrace.verification.differential.millrace;

import static dev.millrace.verification.differential.millrace.Scene.dice;
import static dev.millrace.verification.differential.millrace.Stateless.KEY;
import static dev.millrace.verification.differential.millrace.Stateless.KEYED_VALUE;
import static dev.millrace.verification.differential.millrace.Stateless.MOST;
import static dev.millrace.verification.differential.millrace.Stateless.VALUE;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.kstream.Aggregator;
import dev.millrace.streams.kstream.Initializer;
import dev.millrace.streams.kstream.Joined;
import dev.millrace.streams.kstream.KGroupedStream;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Predicate;
import dev.millrace.streams.kstream.Reducer;
import dev.millrace.streams.kstream.TimeWindowedKStream;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.kstream.ValueJoiner;
import dev.millrace.streams.kstream.ValueJoinerWithKey;
import dev.millrace.streams.kstream.Windowed;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

/** Tables, aggregations, windows and joins, each turned back into a stream of strings. */
final class Stateful {
    /** Depends on the order of its values, stays short, and now and then deletes the row. */
    static final Reducer<String> REDUCER = (sum, value) -> {
        String both = sum + "," + value;
        return dice(12, both) == 0 ? null : both.substring(Math.max(0, both.length() - 12));
    };

    static final Initializer<String> EMPTY = () -> "^";
    /** For tables whose old values are used. Without its cache, Kafka Streams sends any other as a new row's old value. */
    static final Initializer<String> NOTHING = () -> null;

    static final Aggregator<String, String, String> AGGREGATOR = (key, value, sum) -> REDUCER.apply(sum, key + value);
    static final ValueJoiner<String, String, String> JOINER =
            (left, right) -> dice(12, left, right) == 0 ? null : left + "+" + right;
    static final ValueJoinerWithKey<String, String, String, String> KEYED_JOINER =
            (key, left, right) -> JOINER.apply(key + left, right);

    private Stateful() {}

    static void define(BiConsumer<String, Operator> add) {
        add.accept("toTable", (s, in) -> toStream(s, toTable(s, in)));
        add.accept("table filter", (s, in) -> toStream(s, filter(s, toTable(s, in))));
        add.accept("table filterNot", (s, in) -> toStream(s, filterNot(s, toTable(s, in))));
        add.accept("table mapValues", (s, in) -> toStream(s, mapValues(s, toTable(s, in))));
        add.accept(
                "table toStream with key",
                (s, in) -> s.explicit()
                        ? toTable(s, in).toStream(KEY, s.named())
                        : toTable(s, in).toStream(KEY));

        add.accept("count", (s, in) -> count(s, groupByKey(s, in)));
        add.accept("reduce", (s, in) -> toStream(s, reduce(s, groupByKey(s, in))));
        add.accept("aggregate", (s, in) -> toStream(s, aggregate(s, groupByKey(s, in))));
        add.accept("groupBy count", (s, in) -> count(s, groupBy(s, in)));
        add.accept("groupBy reduce filter", (s, in) -> toStream(s, filter(s, reduce(s, groupBy(s, in)))));
        add.accept("groupBy aggregate mapValues", (s, in) -> toStream(s, mapValues(s, aggregate(s, groupBy(s, in)))));

        add.accept("tumbling count", (s, in) -> Windows.tumbling(s).count(s, groupByKey(s, in)));
        add.accept("tumbling reduce", (s, in) -> Windows.tumbling(s).reduce(s, groupBy(s, in)));
        add.accept("tumbling aggregate", (s, in) -> Windows.tumbling(s).aggregate(s, groupByKey(s, in)));
        add.accept("hopping count", (s, in) -> Windows.hopping(s).count(s, groupBy(s, in)));
        add.accept("hopping reduce", (s, in) -> Windows.hopping(s).reduce(s, groupByKey(s, in)));
        add.accept("hopping aggregate", (s, in) -> Windows.hopping(s).aggregate(s, groupByKey(s, in)));

        add.accept("join", (s, in) -> join(s, in, s.table()));
        add.accept("leftJoin", (s, in) -> leftJoin(s, in, s.table()));
        add.accept("join to a view", (s, in) -> join(s, in, mapValues(s, filter(s, s.table()))));
        add.accept("leftJoin to an aggregate", (s, in) -> leftJoin(s, in, reduce(s, groupByKey(s, s.stream("c")))));
    }

    /** No initial value passes, since without its cache Kafka Streams sends that as a new row's old value. */
    static boolean passes(Object key, Object value) {
        return dice(4, value) > 0 && !value.equals(EMPTY.apply()) && !value.equals(0L);
    }

    static KStream<String, String> toStream(Scene s, KTable<String, String> table) {
        s.note("queryable names", table.queryableStoreName());
        return s.explicit() ? table.toStream(s.named()) : table.toStream();
    }

    static KTable<String, String> toTable(Scene s, KStream<String, String> in) {
        if (s.explicit()) {
            return s.explicit() ? in.toTable(s.named(), s.store()) : in.toTable(s.store());
        }
        return s.explicit() ? in.toTable(s.named()) : in.toTable();
    }

    static KTable<String, String> filter(Scene s, KTable<String, String> table) {
        if (s.explicit()) {
            return s.explicit() ? table.filter(MOST, s.named(), s.store()) : table.filter(MOST, s.store());
        }
        return s.explicit() ? table.filter(MOST, s.named()) : table.filter(MOST);
    }

    private static KTable<String, String> filterNot(Scene s, KTable<String, String> table) {
        Predicate<String, String> few = (key, value) -> dice(4, value, key) == 0;
        if (s.explicit()) {
            return s.explicit() ? table.filterNot(few, s.named(), s.store()) : table.filterNot(few, s.store());
        }
        return s.explicit() ? table.filterNot(few, s.named()) : table.filterNot(few);
    }

    static KTable<String, String> mapValues(Scene s, KTable<String, String> table) {
        if (s.explicit()) {
            return s.explicit()
                    ? table.mapValues(KEYED_VALUE, s.named(), s.store())
                    : table.mapValues(VALUE, s.store());
        }
        return s.explicit() ? table.mapValues(KEYED_VALUE, s.named()) : table.mapValues(VALUE);
    }

    static KGroupedStream<String, String> groupByKey(Scene s, KStream<String, String> in) {
        return s.explicit() ? in.groupByKey(s.grouped()) : in.groupByKey();
    }

    static KGroupedStream<String, String> groupBy(Scene s, KStream<String, String> in) {
        return s.explicit() ? in.groupBy(KEY, s.grouped()) : in.groupBy(KEY);
    }

    static KStream<String, String> count(Scene s, KGroupedStream<String, String> groups) {
        KTable<String, Long> counts;
        if (s.explicit()) {
            counts = s.explicit() ? groups.count(s.named(), s.store(longs(s))) : groups.count(s.store(longs(s)));
        } else {
            counts = s.explicit() ? groups.count(s.named()) : groups.count();
        }
        return written(s, counts);
    }

    static KTable<String, String> reduce(Scene s, KGroupedStream<String, String> groups) {
        if (s.explicit()) {
            return s.explicit() ? groups.reduce(REDUCER, s.named(), s.store()) : groups.reduce(REDUCER, s.store());
        }
        return groups.reduce(REDUCER);
    }

    static KTable<String, String> aggregate(Scene s, KGroupedStream<String, String> groups) {
        if (s.explicit()) {
            return s.explicit()
                    ? groups.aggregate(EMPTY, AGGREGATOR, s.named(), s.store())
                    : groups.aggregate(EMPTY, AGGREGATOR, s.store());
        }
        return groups.aggregate(EMPTY, AGGREGATOR);
    }

    static KStream<String, String> join(Scene s, KStream<String, String> in, KTable<String, String> table) {
        if (s.explicit()) {
            return s.oneIn(2) ? in.join(table, JOINER, joined(s)) : in.join(table, KEYED_JOINER, joined(s));
        }
        return s.oneIn(2) ? in.join(table, JOINER) : in.join(table, KEYED_JOINER);
    }

    static KStream<String, String> leftJoin(Scene s, KStream<String, String> in, KTable<String, String> table) {
        if (s.explicit()) {
            return s.oneIn(2) ? in.leftJoin(table, JOINER, joined(s)) : in.leftJoin(table, KEYED_JOINER, joined(s));
        }
        return s.oneIn(2) ? in.leftJoin(table, JOINER) : in.leftJoin(table, KEYED_JOINER);
    }

    static Joined<String, String, String> joined(Scene s) {
        return Joined.with(s.serde(), s.serde(), s.serde(), s.explicit() ? s.name() : null);
    }

    static Serde<Long> longs(Scene s) {
        return s.explicit() ? Serdes.Long() : null;
    }

    /** Writes a table with the serdes that it passes on, and returns its updates as strings. */
    static <K, V> KStream<String, String> written(Scene s, KTable<K, V> table) {
        s.note("queryable names", table.queryableStoreName());
        KStream<K, V> updates = table.toStream();
        updates.to("out-" + s.name());
        return updates.map((key, value) -> KeyValue.pair(Entries.text(key), value == null ? null : value.toString()));
    }

    /** Time windows about as long as the input is late. */
    record Windows(long sizeMs, long advanceMs, long graceMs) {
        static Windows tumbling(Scene s) {
            return new Windows(10, 10, s.anyOf(List.of(0, 5, 25)));
        }

        static Windows hopping(Scene s) {
            return new Windows(12, s.anyOf(List.of(4, 5)), s.anyOf(List.of(0, 5, 25)));
        }

        KStream<String, String> count(Scene s, KGroupedStream<String, String> groups) {
            TimeWindowedKStream<String, String> windows = of(groups);
            if (s.explicit()) {
                return written(
                        s,
                        s.explicit()
                                ? windows.count(s.named(), s.windowStore(longs(s), sizeMs, graceMs))
                                : windows.count(s.windowStore(longs(s), sizeMs, graceMs)));
            }
            return written(s, s.explicit() ? windows.count(s.named()) : windows.count());
        }

        KStream<String, String> reduce(Scene s, KGroupedStream<String, String> groups) {
            TimeWindowedKStream<String, String> windows = of(groups);
            if (s.explicit()) {
                return written(
                        s,
                        s.explicit()
                                ? windows.reduce(REDUCER, s.named(), s.windowStore(s.serde(), sizeMs, graceMs))
                                : windows.reduce(REDUCER, s.windowStore(s.serde(), sizeMs, graceMs)));
            }
            return written(s, s.explicit() ? windows.reduce(REDUCER, s.named()) : windows.reduce(REDUCER));
        }

        KStream<String, String> aggregate(Scene s, KGroupedStream<String, String> groups) {
            TimeWindowedKStream<String, String> windows = of(groups);
            if (s.explicit()) {
                return written(
                        s,
                        s.explicit()
                                ? windows.aggregate(
                                        EMPTY, AGGREGATOR, s.named(), s.windowStore(s.serde(), sizeMs, graceMs))
                                : windows.aggregate(EMPTY, AGGREGATOR, s.windowStore(s.serde(), sizeMs, graceMs)));
            }
            return written(
                    s,
                    s.explicit()
                            ? windows.aggregate(EMPTY, AGGREGATOR, s.named())
                            : windows.aggregate(EMPTY, AGGREGATOR));
        }

        private TimeWindowedKStream<String, String> of(KGroupedStream<String, String> groups) {
            Duration size = Duration.ofMillis(sizeMs);
            TimeWindows windows = graceMs == 0
                    ? TimeWindows.ofSizeWithNoGrace(size)
                    : TimeWindows.ofSizeAndGrace(size, Duration.ofMillis(graceMs));
            return groups.windowedBy(windows.advanceBy(Duration.ofMillis(advanceMs)));
        }

        private static <V> KStream<String, String> written(Scene s, KTable<Windowed<String>, V> table) {
            KTable<Windowed<String>, V> kept = s.oneIn(4) ? table.filter(Stateful::passes) : table;
            return Stateful.written(s, kept);
        }
    }
}
