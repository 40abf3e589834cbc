package dev.millrace.benchmarks;

import java.util.List;
import java.util.function.Function;

/**
 * A measurement other than a row's throughput, which runs when the command line names it.
 *
 * @param section measures, and returns its part of the report as Markdown
 */
record Measurement(String name, Function<Bench, String> section) {
    static final List<Measurement> ALL = List.of(
            StarterCall.TEST_DRIVER.measurement(),
            StarterCall.ENDPOINT.measurement(),
            StarterCall.ROUTED_READ.measurement(),
            new Measurement("assignment", Assignments::measure),
            new Measurement("footprint", Footprint::measure),
            new Measurement("crash", Handovers::crash),
            new Measurement("scale-out", Handovers::scaleOut),
            new Measurement("scale-in", Handovers::scaleIn),
            new Measurement("failover", Handovers::failover));
}
