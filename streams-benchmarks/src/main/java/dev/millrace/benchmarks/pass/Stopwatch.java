package dev.millrace.benchmarks.pass;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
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
    private volatile long pausedNanos;

    private record Start(long nanos, long cpuNanos) {}

    Stopwatch() {}

    /** Returns the consumer that the engine would make of these settings, watched. */
    public Consumer<byte[], byte[]> consumer(Map<String, Object> settings) {
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer()) {
            @Override
            public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
                ConsumerRecords<byte[], byte[]> records = super.poll(timeout);
                if (!start.isDone() && !records.isEmpty()) {
                    start.complete(new Start(System.nanoTime(), SYSTEM.getProcessCpuTime()));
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

    private void untimed(Runnable action) {
        long before = System.nanoTime();
        action.run();
        pausedNanos = System.nanoTime() - before;
    }

    CompletableFuture<?> started() {
        return start;
    }

    /** Closes the application, and returns what the pass took. */
    Cost stop(Runnable close) throws IOException {
        long closing = System.nanoTime();
        close.run();
        long end = System.nanoTime() - pausedNanos;
        long cpuNanos = SYSTEM.getProcessCpuTime() - start.join().cpuNanos();
        return new Cost(1, end - start.join().nanos(), end - closing, cpuNanos, PeakRss.bytes());
    }
}
