package dev.millrace.benchmarks;

import dev.millrace.benchmarks.Bench.Application;
import dev.millrace.benchmarks.pass.Cost;
import dev.millrace.benchmarks.pass.Job;
import dev.millrace.benchmarks.pass.Program;
import dev.millrace.benchmarks.pass.SlowCall;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Slow calls through {@code mapValuesConcurrently}, which only Millrace has. The input has one partition, since the
 * bound on calls is a task's. So has the output, which must then repeat the input record for record.
 */
final class SlowCalls {
    private static final String NAME = "slow-calls";
    private static final Row ROW =
            Row.of(NAME, Program.SLOW_CALLS, Input.uniform(100_000, 250_000).over(1));
    private static final int TARGET = 10_000;

    private SlowCalls() {}

    static void measure(Bench bench, Report report) {
        Row row = ROW.scaled(bench.options().scale);
        List<Cost> runs = new ArrayList<>();
        try (Jvm engine = bench.engine(NAME, Contender.MILLRACE)) {
            new Referee(bench).warmUp(Contender.MILLRACE, row, engine, bench.options().warmUpSeconds);
            for (int i = 0; i < bench.options().runs; i++) {
                runs.add(pass(bench, row.inputs().get(0), engine));
            }
        }
        double speed = Figures.median(runs, row.records()).recordsPerSecond();
        report.add(new Verdict(
                "Calls of %d ms a second, %s in flight, on one task"
                        .formatted(SlowCall.MILLIS, Report.number(SlowCall.IN_FLIGHT, 0)),
                Report.number(speed, 0),
                Report.MISSING,
                "in order",
                Report.number(TARGET, 0),
                speed - TARGET));
    }

    private static Cost pass(Bench bench, Input input, Jvm engine) {
        bench.cluster().load(input);
        try (Application application = bench.application(NAME, Contender.MILLRACE, Map.of())) {
            String output = application.id() + "-ordered";
            bench.cluster().create(output, 1);
            Cost cost = engine.run(new Job(
                    ROW.program(),
                    List.of(input.topic()),
                    output,
                    input.records(),
                    Job.NO_LIMIT,
                    application.settings()));
            bench.cluster().requireCommitted(application.id(), input.topic());

            Queue<ProducerRecord<byte[], byte[]>> expected = new ArrayDeque<>();
            input.generate(expected::add);
            bench.cluster().read(output, result -> {
                ProducerRecord<byte[], byte[]> next = expected.poll();
                if (next == null
                        || next.timestamp() != result.timestamp()
                        || !Arrays.equals(next.key(), result.key())
                        || !Arrays.equals(next.value(), result.value())) {
                    throw new IllegalStateException("The result at offset " + result.offset() + " is out of order");
                }
            });
            if (!expected.isEmpty()) {
                throw new IllegalStateException(expected.size() + " results are missing");
            }
            return cost;
        }
    }
}
