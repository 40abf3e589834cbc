package dev.millrace.benchmarks;

import dev.millrace.benchmarks.Input.Trait;
import dev.millrace.benchmarks.pass.Cost;
import dev.millrace.benchmarks.pass.Program;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * A case of the wider search: data or an interface that no row has. Kafka Streams takes some 5 s for the large size.
 *
 * @param small a tenth of the large size
 * @param nanos the part of a pass that counts
 * @param growing the part in which a growth is looked for. What every pass pays once would hide it.
 */
record Case(Row small, Row large, ToLongFunction<Cost> nanos, ToLongFunction<Cost> growing) {
    private static final Input ZIPF = Input.zipf(2_000_000);
    private static final Input SHORT_ZIPF = Input.zipf(500_000);
    private static final Input WIDE = Input.allThenUniform(200_000, 400_000);
    private static final Input NARROW = Input.uniform(100_000, 300_000);
    private static final Input LARGE_VALUES = Input.uniform(20_000, 40_000).with(Trait.LARGE_VALUES);

    static final List<Case> ALL = List.of(
            of("long-keys", Program.COUNT, WIDE.with(Trait.LONG_KEYS)),
            of("large-values", Program.FILTER, LARGE_VALUES),
            of("large-state", Program.LATEST, LARGE_VALUES),
            of("hot-key", Program.TUMBLING, Input.recurring(1, 2_000_000)),
            of("out-of-order", Program.LATE_COUNT, Input.zipf(800_000).with(Trait.OUT_OF_ORDER)),
            of("many-partitions", Program.COUNT, Input.zipf(1_000_000).over(100)),
            of("compressed", Program.COUNT, ZIPF.with(Trait.COMPRESSED)),
            of(Row.of("two-threads", Program.COUNT, ZIPF).with(Map.of("num.stream.threads", "2"))),
            of(Row.of("at-least-once", Program.COUNT, ZIPF).with(Row.AT_LEAST_ONCE)),
            of("uncached-count", Program.UNCACHED_COUNT, SHORT_ZIPF),
            of(
                    "hopping-distinct",
                    Program.HOPPING_BY_KEY,
                    Input.recurring(300, 300_000).with(Trait.SPARSE)),
            of("sliding", Program.SLIDING, Input.recurring(300, 100_000).with(Trait.SPARSE)),
            of("outer-join", Program.OUTER_JOIN, Input.distinct(150_000), Input.everyThird(150_000)),
            of("table-table-join", Program.TABLE_TABLE_JOIN, NARROW, Input.table(100_000)),
            of("table-group-by", Program.TABLE_GROUP_BY, Input.allThenUniform(100_000, 250_000)),
            of("suppress", Program.SUPPRESS, SHORT_ZIPF),
            of("global-table", Program.GLOBAL_JOIN, Input.uniform(110_000, 700_000), Input.table(100_000)),
            of("range-scan", Program.RANGE_SCAN, NARROW),
            of("prefix-scan", Program.PREFIX_SCAN, NARROW),
            of("punctuator", Program.PUNCTUATOR, SHORT_ZIPF),
            of("versioned", Program.VERSIONED, NARROW),
            of("driver", Program.DRIVEN_COUNT, Input.recurring(1_000, 300_000)),
            new Case(startUp(2), startUp(20), Cost::startNanos, Cost::startNanos),
            of(Row.of("close", Program.COUNT, WIDE), Cost::closeNanos, Cost::closeNanos));

    private static Case of(String name, Program program, Input... inputs) {
        return of(Row.of(name, program, inputs));
    }

    private static Case of(Row large) {
        return of(large, Cost::nanos, Cost::workNanos);
    }

    private static Case of(Row large, ToLongFunction<Cost> nanos, ToLongFunction<Cost> growing) {
        return new Case(large.scaled(0.1), large, nanos, growing);
    }

    /** What grows is the number of tasks, each with three stores. */
    private static Row startUp(int tasks) {
        return Row.of(
                "start-up", Program.THREE_STORES, Input.distinct(tasks * 1_000).over(tasks));
    }

    String name() {
        return large.name();
    }
}
