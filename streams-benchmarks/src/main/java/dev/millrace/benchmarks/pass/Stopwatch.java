package dev.millrace.benchmarks.pass;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Times a pass through the engine's input consumer. It starts when a poll first returns records.
 *
 * <p>It stands still while that consumer closes. Both engines have committed and closed their stores by then, and the
 * consumer only waits out its last, empty fetch: 500 ms on Kafka Streams' defaults, which would flatter Millrace.
 */
public final class Stopwatch {
    private static final OperatingSystemMXBean SYSTEM =
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

    private final CompletableFuture<Start> start = new CompletableFuture<>();
    private final long createdNanos = System.nanoTime();

    // Under this object's lock. Several threads' pauses may overlap.
    private int pauses;
    private long pausedNanos;

    private record Start(long nanos, long cpuNanos) {}

    Stopwatch() {}

    /** Returns the consumer that the engine would make of these settings, watched. */
    public Consumer<byte[], byte[]> consumer(Map<String, Object> settings) {
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer()) {
            @Override
            public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
                ConsumerRecords<byte[], byte[]> records = super.poll(timeout);
                if (!records.isEmpty()) {
                    start();
                }
                return records;
            }

            @Override
            public void close() {
                untimed(super::close);
            }

            @Override
            public void close(CloseOptions options) {
                untimed(() -> super.close(options));
            }
        };
    }

    /** Starts the clock, unless it runs. */
    public void start() {
        if (!start.isDone()) {
            start.complete(new Start(System.nanoTime(), SYSTEM.getProcessCpuTime()));
        }
    }

    /** Runs the action while the clock stands still. */
    public void untimed(Runnable action) {
        synchronized (this) {
            pausedNanos -= pauses++ == 0 ? System.nanoTime() : 0;
        }
        action.run();
        synchronized (this) {
            pausedNanos += --pauses == 0 ? System.nanoTime() : 0;
        }
    }

    private synchronized long runningNanos() {
        return pauses == 0 ? System.nanoTime() - pausedNanos : -pausedNanos;
    }

    CompletableFuture<?> started() {
        return start;
    }

    /** Closes the application, and returns what the pass took. */
    Cost stop(Runnable close, Progress progress)
            throws IOException, InterruptedException, ExecutionException, TimeoutException {
        long closing = runningNanos();
        // An engine that hangs fails its pass, rather than the whole benchmark.
        CompletableFuture.runAsync(close, work -> new Thread(work, "close").start())
                .get(2, TimeUnit.MINUTES);
        long end = runningNanos();
        long cpuNanos = SYSTEM.getProcessCpuTime() - start.join().cpuNanos();
        return new Cost(
                1,
                start.join().nanos() - createdNanos,
                end - start.join().nanos(),
                progress.workNanos(),
                end - closing,
                cpuNanos,
                PeakRss.bytes(),
                progress.notes());
    }
}
