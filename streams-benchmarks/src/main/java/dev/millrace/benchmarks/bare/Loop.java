package dev.millrace.benchmarks.bare;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.benchmarks.pass.Job;
import dev.millrace.benchmarks.pass.Program;
import dev.millrace.benchmarks.pass.Progress;
import dev.millrace.benchmarks.pass.Stopwatch;
import dev.millrace.benchmarks.pass.View;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * One pass, at-least-once, with all state on the heap. It decodes each key and value, as a program's serdes do. Each
 * second it writes what has changed and commits, and at the end it writes RocksDB.
 */
final class Loop implements Runnable {
    private static final int MIB = 1 << 20;
    private static final long MINUTE_MS = 60_000;
    private static final long COMMIT_NANOS = Duration.ofSeconds(1).toNanos();

    private final Job job;
    private final Progress progress;
    private final Step step;
    private final String changelog;
    private final Consumer<byte[], byte[]> consumer;
    private final Producer<byte[], byte[]> producer;
    private final Map<String, Entry> entries = new HashMap<>();
    private final List<Entry> changed = new ArrayList<>();
    private long records;
    private volatile boolean stopped;

    private interface Step {
        void take(ConsumerRecord<byte[], byte[]> record, String user, String view);
    }

    /** A key's count and its time. The key ends in its window's start, if it has a window. */
    private static final class Entry {
        final byte[] key;
        final int partition;
        long timestamp;
        long count;
        boolean changed;

        Entry(byte[] key, ConsumerRecord<?, ?> first) {
            this.key = key;
            partition = first.partition();
            timestamp = first.timestamp();
        }

        byte[] stored() {
            return ByteBuffer.allocate(2 * Long.BYTES)
                    .putLong(timestamp)
                    .putLong(count)
                    .array();
        }
    }

    Loop(Job job, Progress progress, Stopwatch stopwatch) {
        this.job = job;
        this.progress = progress;
        step = switch (job.program()) {
            case FILTER -> this::filter;
            case COUNT -> this::count;
            case TUMBLING -> this::tumbling;
            case DEDUPE -> this::dedupe;
            default -> throw new IllegalArgumentException(job.program() + " has no bare loop");
        };
        String broker = job.setting("bootstrap.servers");
        consumer = stopwatch.consumer(Map.of(
                "bootstrap.servers",
                broker,
                "group.id",
                job.setting("application.id"),
                "enable.auto.commit",
                false,
                "auto.offset.reset",
                "earliest",
                "max.poll.records",
                5_000,
                "receive.buffer.bytes",
                MIB));
        producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", broker, "batch.size", MIB / 4, "linger.ms", 100, "send.buffer.bytes", MIB),
                new ByteArraySerializer(),
                new ByteArraySerializer());
        String input = job.inputs().get(0);
        List<TopicPartition> partitions = consumer.partitionsFor(input).stream()
                .map(partition -> new TopicPartition(input, partition.partition()))
                .toList();
        consumer.assign(partitions);
        changelog = job.setting("application.id") + "-changelog";
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker))) {
            admin.createTopics(List.of(new NewTopic(changelog, partitions.size(), (short) 1)))
                    .all()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        }
        // Waits for the topics' metadata, which the engines have by their first record too.
        List.of(changelog, job.output()).forEach(producer::partitionsFor);
    }

    @Override
    public void run() {
        try (consumer;
                producer) {
            long committedNanos = System.nanoTime();
            while (!stopped && records < job.records()) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                    step.take(record, new String(record.key(), UTF_8), new String(record.value(), UTF_8));
                    records++;
                    progress.tick();
                }
                if (System.nanoTime() - committedNanos >= COMMIT_NANOS) {
                    commit();
                    committedNanos = System.nanoTime();
                }
            }
            commit();
            Disk.write(Path.of(job.setting("state.dir")), entries.values(), entry -> entry.key, Entry::stored);
        }
    }

    void stop() {
        stopped = true;
    }

    private void filter(ConsumerRecord<byte[], byte[]> record, String user, String view) {
        if (View.isHuman(view)) {
            forward(record, user, view.toUpperCase(Locale.ROOT));
        }
    }

    private void count(ConsumerRecord<byte[], byte[]> record, String user, String view) {
        Entry entry = entries.get(user);
        increment(entry == null ? add(user, record.key(), record) : entry, record);
    }

    /** The input is in order, so a user's next window replaces the one before. */
    private void tumbling(ConsumerRecord<byte[], byte[]> record, String user, String view) {
        if (View.isHuman(view)) {
            long start = record.timestamp() - record.timestamp() % MINUTE_MS;
            Entry entry = entries.get(user);
            if (entry == null || entry.timestamp < start) {
                ByteBuffer windowed = ByteBuffer.allocate(record.key().length + Long.BYTES);
                entry = add(user, windowed.put(record.key()).putLong(start).array(), record);
            }
            increment(entry, record);
        }
    }

    private void dedupe(ConsumerRecord<byte[], byte[]> record, String user, String view) {
        if (!entries.containsKey(user)) {
            increment(add(user, record.key(), record), record);
            forward(record, user, view);
        }
    }

    private Entry add(String user, byte[] key, ConsumerRecord<?, ?> record) {
        Entry entry = new Entry(key, record);
        entries.put(user, entry);
        return entry;
    }

    private void increment(Entry entry, ConsumerRecord<?, ?> record) {
        entry.count++;
        entry.timestamp = Math.max(entry.timestamp, record.timestamp());
        if (!entry.changed) {
            entry.changed = true;
            changed.add(entry);
        }
    }

    private void commit() {
        for (Entry entry : changed) {
            entry.changed = false;
            byte[] count = ByteBuffer.allocate(Long.BYTES).putLong(entry.count).array();
            send(changelog, entry.partition, entry.timestamp, entry.key, count);
            if (job.program() != Program.DEDUPE) {
                send(job.output(), entry.partition, entry.timestamp, entry.key, count);
            }
        }
        changed.clear();
        producer.flush();
        consumer.commitSync();
    }

    private void forward(ConsumerRecord<?, ?> record, String user, String view) {
        send(job.output(), record.partition(), record.timestamp(), user.getBytes(UTF_8), view.getBytes(UTF_8));
    }

    private void send(String topic, int partition, long timestamp, byte[] key, byte[] value) {
        // A result that is lost changes the digest.
        Future<?> unused = producer.send(new ProducerRecord<>(topic, partition, timestamp, key, value));
    }
}
