package dev.millrace.benchmarks;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * A measurement other than a row's throughput.
 *
 * @param action measures, and adds to the report
 */
record Measurement(String name, BiConsumer<Bench, Report> action) {
    /** These have targets, and a run of everything includes them. */
    static final List<Measurement> FURTHER = List.of(
            new Measurement("latency", Latency::ofCount),
            new Measurement("map-latency", Latency::ofMapValues),
            new Measurement("restore", Restore::measure),
            new Measurement("small-heap", Footprint::smallHeap),
            new Measurement("queries", Queries::measure),
            new Measurement("slow-calls", SlowCalls::measure),
            new Measurement("expiry", Expiry::measure));

    /** These run only if named. */
    static final List<Measurement> OTHERS = List.of(
            StarterCall.TEST_DRIVER.measurement(),
            StarterCall.ENDPOINT.measurement(),
            StarterCall.ROUTED_READ.measurement(),
            of("assignment", Assignments::measure),
            of("footprint", Footprint::measure),
            of("crash", Handovers::crash),
            of("scale-out", Handovers::scaleOut),
            of("scale-in", Handovers::scaleIn),
            of("failover", Handovers::failover));

    /** Takes what measures, and returns its part of the report as Markdown. */
    static Measurement of(String name, Function<Bench, String> section) {
        return new Measurement(name, (bench, report) -> report.add(section.apply(bench)));
    }
}
