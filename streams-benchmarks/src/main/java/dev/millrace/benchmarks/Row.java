package dev.millrace.benchmarks;

import dev.millrace.benchmarks.pass.Program;
import java.util.List;
import java.util.Map;

/**
 * A row of the benchmark: a program and its input.
 *
 * @param settings what every engine is given
 * @param inputs a join's left side first
 */
record Row(String name, Program program, Map<String, String> settings, List<Input> inputs) {
    static final Map<String, String> EXACTLY_ONCE = Map.of("processing.guarantee", "exactly_once_v2");
    static final Map<String, String> AT_LEAST_ONCE = Map.of("processing.guarantee", "at_least_once");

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
            of("count-eos", Program.COUNT, LARGE).with(EXACTLY_ONCE),
            of("rekey-eos", Program.REKEY, MEDIUM).with(EXACTLY_ONCE));

    static Row of(String name, Program program, Input... inputs) {
        return new Row(name, program, Map.of(), List.of(inputs));
    }

    Row with(Map<String, String> otherSettings) {
        return new Row(name, program, otherSettings, inputs);
    }

    Row scaled(double scale) {
        return new Row(
                name,
                program,
                settings,
                inputs.stream().map(input -> input.scaled(scale)).toList());
    }

    /** Returns how often a pass ticks. */
    long ticks() {
        Input first = inputs.get(0);
        return switch (program) {
            case STREAM_JOIN, OUTER_JOIN, TABLE_TABLE_JOIN -> records();
            // Each record is added, and each but a key's last is subtracted.
            case TABLE_GROUP_BY -> 2L * first.records() - first.keys();
            default -> first.records();
        };
    }

    /** Returns the topics whose offsets a pass commits. */
    List<String> committedTopics() {
        return switch (program) {
            case DRIVEN_COUNT -> List.of();
            case GLOBAL_JOIN -> topics().subList(0, 1);
            default -> topics();
        };
    }

    List<String> topics() {
        return inputs.stream().map(Input::topic).toList();
    }

    /** Returns how many records a pass reads from its inputs. */
    long records() {
        return inputs.stream().mapToLong(Input::records).sum();
    }
}
