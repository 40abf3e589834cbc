package dev.millrace.benchmarks;

import static java.util.stream.Collectors.toMap;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** What the harness asks of the broker. */
final class Cluster implements AutoCloseable {
    static final int PARTITIONS = 4;
    private static final int MIB = 1 << 20;
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final String address;
    private final Admin admin;

    private final Set<Input> loaded = new HashSet<>();

    /** The topics' numbers of partitions. */
    private final Map<String, Integer> widths = new ConcurrentHashMap<>();

    Cluster(String address) {
        this.address = address;
        admin = Admin.create(settings(Map.of("default.api.timeout.ms", 30_000, "metadata.recovery.strategy", "none")));
    }

    String address() {
        return address;
    }

    /** Creates a topic, and waits until the leader of each partition answers. */
    void create(String topic) {
        create(topic, PARTITIONS);
    }

    void create(String topic, int partitions) {
        widths.put(topic, partitions);
        NewTopic settings = new NewTopic(topic, partitions, (short) 1).configs(Map.of("retention.ms", "-1"));
        join(admin.createTopics(List.of(settings)).all());
        // Asking for the offsets of a topic that the broker has not heard of yet makes the client log an error.
        while (!topics().contains(topic)) {
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
        endOffsets(topic);
    }

    /** Writes the input's topic, unless all of it is there. */
    void load(Input input) {
        String topic = input.topic();
        if (loaded.contains(input)) {
            return;
        }
        widths.put(topic, input.partitions());
        if (topics().contains(topic)) {
            if (size(topic) == input.records()) {
                loaded.add(input);
                return;
            }
            join(admin.deleteTopics(List.of(topic)).all());
        }
        Benchmark.progress("Loading " + topic);
        create(topic, input.partitions());
        String compression = input.trait() == Input.Trait.COMPRESSED ? "zstd" : "none";
        try (KafkaProducer<byte[], byte[]> producer = producer(Map.of(
                "batch.size", MIB / 4, "linger.ms", 100, "send.buffer.bytes", MIB, "compression.type", compression))) {
            input.generate(record -> {
                // The size is checked below.
                Future<?> unused = producer.send(record);
            });
        }
        if (size(topic) != input.records()) {
            throw new IllegalStateException("Only " + size(topic) + " records reached " + topic);
        }
        loaded.add(input);
    }

    /** Sets a closed application back by this many records in each partition of a topic. */
    void rewind(String group, String topic, int records) {
        // An engine may leave its place in the group to time out.
        if (members(group) > 0) {
            join(admin.removeMembersFromConsumerGroup(group, new RemoveMembersFromConsumerGroupOptions())
                    .all());
        }
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        endOffsets(topic).forEach((partition, end) -> offsets.put(partition, new OffsetAndMetadata(end - records)));
        join(admin.alterConsumerGroupOffsets(group, offsets).all());
    }

    /** Returns the size of the group, as the broker has it. */
    int members(String group) {
        return join(admin.describeConsumerGroups(List.of(group)).all())
                .values()
                .iterator()
                .next()
                .members()
                .size();
    }

    /** Fails unless the group has committed the whole topic. */
    void requireCommitted(String group, String topic) {
        Map<TopicPartition, OffsetAndMetadata> committed =
                join(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata());
        endOffsets(topic).forEach((partition, end) -> {
            OffsetAndMetadata found = committed.get(partition);
            long offset = found == null ? 0 : found.offset();
            if (offset != end) {
                throw new IllegalStateException(
                        "%s closed with %d of %d records of %s committed".formatted(group, offset, end, partition));
            }
        });
    }

    /** Reads a topic's committed records to its end. */
    void read(String topic, Consumer<ConsumerRecord<byte[], byte[]>> sink) {
        Map<TopicPartition, Long> ends = endOffsets(topic);
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        KafkaConsumer<byte[], byte[]> consumer = consumer(
                topic,
                Map.of(
                        "max.poll.records",
                        20_000,
                        "receive.buffer.bytes",
                        MIB,
                        "fetch.max.wait.ms",
                        20,
                        "check.crcs",
                        false));
        try {
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                if (System.nanoTime() - deadline > 0) {
                    throw new IllegalStateException("Cannot read to the end of " + topic + ": a transaction is open");
                }
                consumer.poll(Duration.ofMillis(20)).forEach(sink);
            }
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ofSeconds(1)));
        }
    }

    void deleteTopicsOf(String application) {
        List<String> own = topics().stream()
                .filter(topic -> topic.startsWith(application + "-"))
                .toList();
        join(admin.deleteTopics(own).all());
    }

    KafkaProducer<byte[], byte[]> producer(Map<String, Object> more) {
        return new KafkaProducer<>(settings(more), new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** Returns a {@code read_committed} consumer at the start of the topic. */
    KafkaConsumer<byte[], byte[]> consumer(String topic, Map<String, Object> more) {
        Map<String, Object> settings = settings(more);
        settings.put("isolation.level", "read_committed");
        settings.put("auto.offset.reset", "earliest");
        KafkaConsumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        consumer.assign(partitions(topic));
        return consumer;
    }

    private Map<String, Object> settings(Map<String, Object> more) {
        Map<String, Object> settings = new HashMap<>(more);
        settings.put("bootstrap.servers", address);
        return settings;
    }

    private Set<String> topics() {
        return join(admin.listTopics().names());
    }

    private long size(String topic) {
        return endOffsets(topic).values().stream().mapToLong(Long::longValue).sum();
    }

    private Map<TopicPartition, Long> endOffsets(String topic) {
        Map<TopicPartition, OffsetSpec> latest =
                partitions(topic).stream().collect(toMap(partition -> partition, partition -> OffsetSpec.latest()));
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            try {
                return join(admin.listOffsets(latest).all()).entrySet().stream()
                        .collect(toMap(Map.Entry::getKey, end -> end.getValue().offset()));
            } catch (CompletionException e) {
                // A new topic is unknown to the broker for a moment.
                if (!(e.getCause() instanceof RetriableException) || System.nanoTime() - deadline > 0) {
                    throw e;
                }
                LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
            }
        }
    }

    private Collection<TopicPartition> partitions(String topic) {
        return IntStream.range(0, widths.getOrDefault(topic, PARTITIONS))
                .mapToObj(partition -> new TopicPartition(topic, partition))
                .toList();
    }

    private static <T> T join(KafkaFuture<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }

    @Override
    public void close() {
        admin.close();
    }
}
