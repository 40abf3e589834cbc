package dev.millrace.benchmarks;

import dev.millrace.benchmarks.pass.Program;
import java.util.List;
import java.util.Map;

/**
 * A row of the benchmark: a program and its input.
 *
 * @param settings what every engine is given
 * @param inputs a join's left side first
 * @param target the least ratio to Kafka Streams
 */
record Row(String name, Program program, Map<String, String> settings, List<Input> inputs, double target) {
    static final Map<String, String> EXACTLY_ONCE = Map.of("processing.guarantee", "exactly_once_v2");
    static final Map<String, String> AT_LEAST_ONCE = Map.of("processing.guarantee", "at_least_once");

    private static final Input LARGE = Input.zipf(4_000_000);
    private static final Input MEDIUM = Input.zipf(2_000_000);
    private static final Input WIDE = Input.uniform(1_000_000, 1_500_000);

    static final List<Row> ALL = List.of(
            of("filter", 2, Program.FILTER, LARGE),
            of("count", 3.5, Program.COUNT, LARGE),
            of("count-wide", 3.5, Program.COUNT, WIDE),
            of("tumbling", 3, Program.TUMBLING, LARGE),
            of("rekey", 2, Program.REKEY, MEDIUM),
            of("hopping-json", 2, Program.HOPPING_JSON, Input.zipf(750_000)),
            of("hopping-live", 5, Program.HOPPING_LIVE, Input.zipf(750_000)),
            of("session", 4, Program.SESSION, WIDE),
            of("table-join", 2.5, Program.TABLE_JOIN, Input.uniform(330_000, 2_000_000), Input.table(300_000)),
            of("stream-join", 3, Program.STREAM_JOIN, Input.distinct(750_000), Input.everyThird(750_000)),
            of("foreign-key", 4, Program.FOREIGN_KEY, Input.table(300_000), Input.pages()),
            of("dedupe", 2.2, Program.DEDUPE, WIDE),
            of("count-eos", 4.5, Program.COUNT, LARGE).with(EXACTLY_ONCE),
            of("rekey-eos", 2.3, Program.REKEY, MEDIUM).with(EXACTLY_ONCE));

    private static Row of(String name, double target, Program program, Input... inputs) {
        return new Row(name, program, Map.of(), List.of(inputs), target);
    }

    /** Returns a row that is no part of the table, and has no target. */
    static Row of(String name, Program program, Input... inputs) {
        return of(name, Double.NaN, program, inputs);
    }

    static Row named(String name) {
        return ALL.stream().filter(row -> row.name.equals(name)).findFirst().orElseThrow();
    }

    Row with(Map<String, String> otherSettings) {
        return new Row(name, program, otherSettings, inputs, target);
    }

    Row scaled(double scale) {
        return new Row(
                name,
                program,
                settings,
                inputs.stream().map(input -> input.scaled(scale)).toList(),
                target);
    }

    /** The bare loop is at-least-once, and has no settings. */
    boolean hasBareLoop() {
        return settings.isEmpty()
                && List.of(Program.FILTER, Program.COUNT, Program.TUMBLING, Program.DEDUPE)
                        .contains(program);
    }

    /** The filter fills both cores, so the JIT compiler needs twice as long for the Kafka clients' code. */
    int warmUps() {
        return program == Program.FILTER ? 2 : 1;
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
