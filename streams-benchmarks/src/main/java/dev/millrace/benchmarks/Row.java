package dev.millrace.benchmarks;

import dev.millrace.benchmarks.pass.Program;
import java.util.List;

/**
 * A row of the benchmark: a program and its input.
 *
 * @param exactlyOnce whether Kafka Streams runs exactly-once too
 * @param inputs a join's left side first
 */
record Row(String name, Program program, boolean exactlyOnce, List<Input> inputs) {
    private static final Input LARGE = Input.zipf(8_000_000);
    private static final Input MEDIUM = Input.zipf(4_000_000);
    private static final Input WIDE = Input.uniform(1_000_000, 1_500_000);

    static final List<Row> ALL = List.of(
            of("filter", Program.FILTER, LARGE),
            of("count", Program.COUNT, LARGE),
            of("count-wide", Program.COUNT, WIDE),
            of("tumbling", Program.TUMBLING, LARGE),
            of("rekey", Program.REKEY, MEDIUM),
            of("hopping-json", Program.HOPPING_JSON, Input.zipf(750_000)),
            of("hopping-live", Program.HOPPING_LIVE, Input.zipf(750_000)),
            of("session", Program.SESSION, WIDE),
            of("table-join", Program.TABLE_JOIN, Input.uniform(330_000, 3_000_000), Input.table(300_000)),
            of("stream-join", Program.STREAM_JOIN, Input.distinct(750_000), Input.everyThird(750_000)),
            of("foreign-key", Program.FOREIGN_KEY, Input.table(300_000), Input.pages()),
            of("dedupe", Program.DEDUPE, WIDE),
            new Row("count-eos", Program.COUNT, true, List.of(LARGE)),
            new Row("rekey-eos", Program.REKEY, true, List.of(MEDIUM)));

    private static Row of(String name, Program program, Input... inputs) {
        return new Row(name, program, false, List.of(inputs));
    }

    Row scaled(double scale) {
        return new Row(
                name,
                program,
                exactlyOnce,
                inputs.stream().map(input -> input.scaled(scale)).toList());
    }

    /** Returns how often a pass ticks. */
    long ticks() {
        return program == Program.STREAM_JOIN ? records() : inputs.get(0).records();
    }

    List<String> topics() {
        return inputs.stream().map(Input::topic).toList();
    }

    /** Returns how many records a pass reads from its inputs. */
    long records() {
        return inputs.stream().mapToLong(Input::records).sum();
    }
}
