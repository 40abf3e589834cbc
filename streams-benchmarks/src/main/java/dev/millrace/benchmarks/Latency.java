package dev.millrace.benchmarks;

import dev.millrace.benchmarks.Bench.Application;
import dev.millrace.benchmarks.pass.Job;
import dev.millrace.benchmarks.pass.Program;
import dev.millrace.benchmarks.pass.View;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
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

/** Measures how long a record takes, under a steady load, to show in a one-minute count that others can read. */
final class Latency {
    static final int RECORDS_PER_SECOND = 5_000;

    private static final String NAME = "latency";
    private static final long WINDOW_MS = 60_000;
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final Bench bench;
    private final Delays delays = new Delays();
    private final long firstMeasured;
    private final long lastMeasured;
    private volatile long sent;
    private volatile boolean finished;

    Latency(Bench bench) {
        this.bench = bench;
        // The engine starts along with the load, so it gets one warm-up to start and catch up, and one to warm up.
        firstMeasured = (long) (2 * bench.options().warmUpSeconds * RECORDS_PER_SECOND);
        lastMeasured = firstMeasured + (long) (bench.options().latencySeconds * RECORDS_PER_SECOND) - 1;
    }

    Delays.Percentiles measure(Contender contender) {
        try (Application application = bench.application(NAME, contender, Map.of());
                Jvm engine = bench.engine(NAME, contender)) {
            String input = application.id() + "-input";
            bench.cluster().create(input);
            Job job = application.job(Program.MINUTE_COUNT, List.of(input), Long.MAX_VALUE, Job.NO_LIMIT);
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
                delays.sent(windowed, System.nanoTime(), i >= firstMeasured && i <= lastMeasured);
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
                ConsumerRecords<byte[], byte[]> counts = consumer.poll(Duration.ofMillis(100));
                long now = System.nanoTime();
                if (now - deadline > 0) {
                    throw new IllegalStateException(delays.waiting() + " records never showed in a count");
                }
                for (ConsumerRecord<byte[], byte[]> count : counts) {
                    delays.seen(
                            ByteBuffer.wrap(count.key()),
                            ByteBuffer.wrap(count.value()).getLong(),
                            now);
                }
            }
        }
    }
}
