package dev.millrace.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * A steady load for an application that emits every count, and a reader of its committed output. The reader times each
 * partition's pauses, and fails if a key's count repeats or skips a number.
 */
final class Traffic implements AutoCloseable {
    static final int RECORDS_PER_SECOND = 5_000;
    static final int PARTITIONS = 4;

    private static final String KEY = "user";
    private static final byte[] VALUE = {'1'};

    private final String input;
    private final KafkaProducer<byte[], byte[]> producer;
    private final AtomicIntegerArray sent;
    private final AtomicLong outstanding = new AtomicLong();
    private final CompletableFuture<Void> sending;
    private final CompletableFuture<Void> reading;
    private volatile boolean sends = true;
    private volatile boolean reads = true;

    // The reader writes these, under this object's lock.
    private final int[] counts;
    private final long[] newestTimestamp = new long[PARTITIONS];
    private final long[] arrivedNanos = new long[PARTITIONS];
    private long longestPauseNanos;
    private long resumedNanos;

    Traffic(Cluster cluster, String input, String output, int keys) {
        this.input = input;
        producer = cluster.producer(Map.of("batch.size", 1 << 17));
        sent = new AtomicIntegerArray(keys);
        counts = new int[keys];
        sending = CompletableFuture.runAsync(this::sendSteadily, work -> new Thread(work, "load").start());
        reading = CompletableFuture.runAsync(() -> read(cluster, output), work -> new Thread(work, "reader").start());
    }

    /** Sends every key once. */
    void fill() {
        for (int key = 0; key < sent.length(); key++) {
            send(key);
        }
    }

    /** Whether each partition's output has reached the input of this time. */
    synchronized boolean hasReached(long timestamp) {
        requireWell();
        for (long newest : newestTimestamp) {
            if (newest <= timestamp) {
                return false;
            }
        }
        return true;
    }

    synchronized void forgetPauses() {
        longestPauseNanos = 0;
    }

    /** The longest time between two results of one partition. */
    synchronized double longestPauseSeconds() {
        return longestPauseNanos / 1e9;
    }

    /** When the last of the long pauses ended, by {@link System#nanoTime}. */
    synchronized long resumedNanos() {
        return resumedNanos;
    }

    void endLoad() {
        sends = false;
        sending.join();
    }

    /** Whether every record has been counted. No count passes its key's records, so all are then exact. */
    boolean isExact() {
        requireWell();
        return outstanding.get() == 0;
    }

    @Override
    public void close() {
        reads = false;
        endLoad();
        producer.close();
        reading.join();
    }

    private void requireWell() {
        reading.getNow(null);
        sending.getNow(null);
    }

    private void sendSteadily() {
        SplittableRandom random = new SplittableRandom(1);
        long start = System.nanoTime();
        for (long i = 0; sends; i++) {
            if (i % 25 == 0) {
                LockSupport.parkNanos(start + i * 1_000_000_000 / RECORDS_PER_SECOND - System.nanoTime());
            }
            send(random.nextInt(sent.length()));
        }
    }

    private void send(int key) {
        sent.incrementAndGet(key);
        outstanding.incrementAndGet();
        // A record that is lost stays outstanding, which fails the measurement.
        Future<?> unused = producer.send(new ProducerRecord<>(input, (KEY + key).getBytes(UTF_8), VALUE));
    }

    private void read(Cluster cluster, String output) {
        try (KafkaConsumer<byte[], byte[]> consumer = cluster.consumer(output, Map.of("max.poll.records", 20_000))) {
            while (reads) {
                take(consumer.poll(Duration.ofMillis(100)), System.nanoTime());
            }
        }
    }

    private synchronized void take(ConsumerRecords<byte[], byte[]> results, long now) {
        for (ConsumerRecord<byte[], byte[]> result : results) {
            int key = Integer.parseInt(new String(result.key(), UTF_8).substring(KEY.length()));
            long count = ByteBuffer.wrap(result.value()).getLong();
            if (count != counts[key] + 1L || count > sent.get(key)) {
                throw new IllegalStateException("The count of %s%d went from %d to %d, for %d records"
                        .formatted(KEY, key, counts[key], count, sent.get(key)));
            }
            counts[key]++;
            int partition = result.partition();
            long pause = arrivedNanos[partition] == 0 ? 0 : now - arrivedNanos[partition];
            longestPauseNanos = Math.max(longestPauseNanos, pause);
            if (pause > longestPauseNanos / 2) {
                resumedNanos = now;
            }
            arrivedNanos[partition] = now;
            newestTimestamp[partition] = Math.max(newestTimestamp[partition], result.timestamp());
        }
        outstanding.addAndGet(-results.count());
    }
}
