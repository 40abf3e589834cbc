package dev.millrace.benchmarks.pass;

import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One pass of a program over its input, by a new application.
 *
 * @param inputs the stream's topic, then the table's if the program has one
 * @param records how many records the stream holds
 * @param limitMs how long after the first record the pass is cut short
 * @param settings the application's whole configuration
 */
public record Job(
        Program program, List<String> inputs, String output, long records, long limitMs, Map<String, String> settings) {
    public static final long NO_LIMIT = Long.MAX_VALUE;

    public String setting(String name) {
        return Objects.requireNonNull(settings.get(name), name);
    }
}
