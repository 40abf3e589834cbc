package dev.millrace.benchmarks;

import dev.millrace.benchmarks.Bench.Application;
import dev.millrace.benchmarks.Delays.Percentiles;
import dev.millrace.benchmarks.pass.Job;
import dev.millrace.benchmarks.pass.Program;
import dev.millrace.benchmarks.pass.View;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntUnaryOperator;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import tools.jackson.databind.json.JsonMapper;

/** Measures how long a record takes, under a steady load, to show in a result that others can read. */
final class Latency {
    private static final int RECORDS_PER_SECOND = 5_000;
    private static final int MOST_COUNT_MS = 300;
    private static final String NAME = "latency";
    private static final long WINDOW_MS = 60_000;
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final Bench bench;
    private final Program program;
    private final Delays delays = new Delays();
    private final long firstMeasured;
    private final long lastMeasured;
    private volatile long sent;
    private volatile boolean finished;

    private Latency(Bench bench, Program program) {
        this.bench = bench;
        this.program = program;
        // The engine starts along with the load, and needs only so long to catch up and to warm at this rate.
        firstMeasured = (long) (0.75 * bench.options().warmUpSeconds * RECORDS_PER_SECOND);
        lastMeasured = firstMeasured + (long) (bench.options().latencySeconds * RECORDS_PER_SECOND) - 1;
    }

    static void ofCount(Bench bench, Report report) {
        Percentiles ours = of(bench, Program.MINUTE_COUNT, Contender.MILLRACE, Map.of());
        Percentiles peers = of(bench, Program.MINUTE_COUNT, Contender.KAFKA, Map.of());
        report.add(verdict(
                "a one-minute count", ours, peers, "p99 " + MOST_COUNT_MS + " ms", MOST_COUNT_MS - ours.p99Ms()));
    }

    static void ofMapValues(Bench bench, Report report) {
        Percentiles ours = of(bench, Program.MAP_VALUES, Contender.MILLRACE, Row.AT_LEAST_ONCE);
        Percentiles peers = of(bench, Program.MAP_VALUES, Contender.KAFKA, Row.AT_LEAST_ONCE);
        double margin = Math.min(peers.p50Ms() / 2 - ours.p50Ms(), peers.p99Ms() / 2 - ours.p99Ms());
        report.add(verdict("`mapValues`, both at-least-once", ours, peers, "2x at both", margin));
    }

    private static Verdict verdict(String what, Percentiles ours, Percentiles peers, String target, double margin) {
        return new Verdict(
                "Latency of %s, at %s records a second: p50 / p99, ms"
                        .formatted(what, Report.number(RECORDS_PER_SECOND, 0)),
                Report.number(ours.p50Ms(), 0) + " / " + Report.number(ours.p99Ms(), 0),
                Report.number(peers.p50Ms(), 0) + " / " + Report.number(peers.p99Ms(), 0),
                Report.times(peers.p50Ms() / ours.p50Ms()) + " / " + Report.times(peers.p99Ms() / ours.p99Ms()),
                target,
                margin);
    }

    private static Percentiles of(Bench bench, Program program, Contender contender, Map<String, String> settings) {
        if (!bench.options().contenders.contains(contender)) {
            return Percentiles.NONE;
        }
        Percentiles percentiles = new Latency(bench, program).measure(contender, settings);
        Benchmark.progress(String.format(
                Locale.ROOT,
                "%-16s %-11s %,d records, p50 %.1f ms, p99 %.1f ms, at most %.1f ms",
                NAME,
                contender.label(),
                percentiles.records(),
                percentiles.p50Ms(),
                percentiles.p99Ms(),
                percentiles.maxMs()));
        return percentiles;
    }

    private Percentiles measure(Contender contender, Map<String, String> settings) {
        try (Application application = bench.application(NAME, contender, settings);
                Jvm engine = bench.engine(NAME, contender)) {
            String input = application.id() + "-input";
            bench.cluster().create(input);
            Job job = application.job(program, List.of(input), Long.MAX_VALUE, Job.NO_LIMIT);
            engine.send(JsonMapper.shared().writeValueAsString(job));
            CompletableFuture<?> load = CompletableFuture.runAsync(() -> send(input));
            try {
                watch(application.output(), engine, load);
            } finally {
                finished = true;
                load.join();
            }
            return delays.percentiles();
        }
    }

    /** Keeps the load on until every measured record has shown. */
    private void send(String topic) {
        SplittableRandom random = new SplittableRandom(1);
        IntUnaryOperator users = Input.zipf(0).users(random);
        try (KafkaProducer<byte[], byte[]> producer = bench.cluster().producer(Map.of())) {
            long startNanos = System.nanoTime();
            long startMs = System.currentTimeMillis();
            for (long i = 0; !finished; i++) {
                long dueNanos = i * 1_000_000_000 / RECORDS_PER_SECOND;
                LockSupport.parkNanos(startNanos + dueNanos - System.nanoTime());
                long timestamp = startMs + dueNanos / 1_000_000;
                byte[] key = View.key(users.applyAsInt(0));
                ByteBuffer windowed = ByteBuffer.allocate(key.length + Long.BYTES)
                        .put(key)
                        .putLong(timestamp - timestamp % WINDOW_MS)
                        .flip();
                delays.sent(
                        program.writesTable() ? windowed : ByteBuffer.wrap(key),
                        System.nanoTime(),
                        i >= firstMeasured && i <= lastMeasured);
                // A record that is lost never shows, which fails the measurement.
                Object unused = producer.send(new ProducerRecord<>(topic, null, timestamp, key, View.random(random)));
                sent = i + 1;
            }
        }
    }

    private void watch(String topic, Jvm engine, CompletableFuture<?> load) {
        long deadline = System.nanoTime()
                + PATIENCE.plusSeconds(lastMeasured / RECORDS_PER_SECOND).toNanos();
        try (KafkaConsumer<byte[], byte[]> consumer = bench.cluster().consumer(topic, Map.of())) {
            while (!load.isDone() && (sent <= lastMeasured || delays.waiting() > 0)) {
                engine.requireAlive();
                ConsumerRecords<byte[], byte[]> results = consumer.poll(Duration.ofMillis(100));
                long now = System.nanoTime();
                if (now - deadline > 0) {
                    throw new IllegalStateException(delays.waiting() + " records never showed in a result");
                }
                for (ConsumerRecord<byte[], byte[]> result : results) {
                    ByteBuffer key = ByteBuffer.wrap(result.key());
                    if (program.writesTable()) {
                        delays.seen(key, ByteBuffer.wrap(result.value()).getLong(), now);
                    } else {
                        delays.seenNext(key, now);
                    }
                }
            }
        }
    }
}
