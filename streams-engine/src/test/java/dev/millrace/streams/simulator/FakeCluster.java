package dev.millrace.streams.simulator;

import dev.millrace.streams.KafkaClientSupplier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.TopicConfig;

/** The brokers: topics, groups and transactions. {@code ClientContract} holds them and their clients to the real ones. */
final class FakeCluster {
    static final Node NODE = new Node(1, "localhost", 9092);
    static final Comparator<TopicPartition> IN_ORDER =
            Comparator.comparing(TopicPartition::topic).thenComparingInt(TopicPartition::partition);
    private static final long TICK_MS = 50;

    final World world;
    final Transactions transactions;
    final Map<String, Topic> topics = new TreeMap<>();
    final List<Link> links = new ArrayList<>();
    Witness witness = new Witness() {};
    private final Map<String, FakeGroup> groups = new TreeMap<>();

    record Topic(String name, Uuid id, List<Log> logs, Map<String, String> settings) {
        List<PartitionInfo> partitions() {
            Node[] replicas = {NODE};
            return IntStream.range(0, logs.size())
                    .mapToObj(partition -> new PartitionInfo(name, partition, NODE, replicas, replicas))
                    .toList();
        }

        boolean has(String policy) {
            return settings.get(TopicConfig.CLEANUP_POLICY_CONFIG).contains(policy);
        }
    }

    /** Hears of records and offsets at the moment when they can no longer be taken back. */
    interface Witness {
        default void written(Log.Entry entry) {}

        /** Follows the records of its transaction. */
        default void committed(Map<TopicPartition, OffsetAndMetadata> offsets) {}

        /** A worker that has lost its membership has written here outside a transaction. */
        default void overwritten(TopicPartition partition) {}
    }

    FakeCluster(World world) {
        this.world = world;
        this.transactions = new Transactions(this);
        world.after(TICK_MS, this::tick);
    }

    Topic create(String name, int partitions, Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(settings);
        all.putIfAbsent(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_DELETE);
        all.putIfAbsent(TopicConfig.DELETE_RETENTION_MS_CONFIG, "86400000");
        List<Log> logs = IntStream.range(0, partitions)
                .mapToObj(partition -> new Log(new TopicPartition(name, partition)))
                .toList();
        Topic topic = new Topic(name, new Uuid(world.anyLong(), world.anyLong()), logs, all);
        topics.put(name, topic);
        return topic;
    }

    /** Null if there is no such partition. */
    Log log(TopicPartition partition) {
        Topic topic = topics.get(partition.topic());
        return topic == null || partition.partition() >= topic.logs.size()
                ? null
                : topic.logs.get(partition.partition());
    }

    FakeGroup group(String id) {
        return groups.computeIfAbsent(id, key -> new FakeGroup(this));
    }

    KafkaClientSupplier clientsOf(Link link, UnaryOperator<Producer<byte[], byte[]>> wrapper) {
        links.add(link);
        return new KafkaClientSupplier() {
            @Override
            public Admin getAdmin(Map<String, Object> settings) {
                return link.present(Admin.class, new FakeAdmin(FakeCluster.this, link));
            }

            @Override
            public Producer<byte[], byte[]> getProducer(Map<String, Object> settings) {
                return wrapper.apply(link.present(Producer.class, new FakeProducer(FakeCluster.this, link, settings)));
            }

            @Override
            public Consumer<byte[], byte[]> getConsumer(Map<String, Object> settings) {
                return link.present(Consumer.class, new FakeConsumer(FakeCluster.this, link, settings));
            }

            @Override
            public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> settings) {
                return getConsumer(settings);
            }

            @Override
            public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> settings) {
                return getConsumer(settings);
            }
        };
    }

    /**
     * Runs the log cleaner over a part of each compacted partition. It spares the tombstones that a reader is on its way
     * to: Kafka promises those only to a reader that takes less than {@code delete.retention.ms}, and here that is seconds.
     */
    void compact() {
        for (Topic topic : topics.values()) {
            if (topic.has(TopicConfig.CLEANUP_POLICY_COMPACT)
                    && !topic.settings.containsKey(TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG)) {
                long horizonMs = world.milliseconds()
                        - Long.parseLong(topic.settings.get(TopicConfig.DELETE_RETENTION_MS_CONFIG));
                for (Log log : topic.logs) {
                    int below = Math.max(0, log.lastStableOffset() - world.between(0, 3));
                    long read = links.stream()
                            .flatMap(link -> link.consumers.stream())
                            .mapToLong(consumer -> consumer.progressIn(log.partition))
                            .min()
                            .orElse(below);
                    world.countIf(
                            log.compact(below, read, world.milliseconds(), horizonMs) > 0, Event.TOMBSTONE_DROPPED);
                }
            }
        }
    }

    static long number(Map<String, Object> settings, String key, long otherwise) {
        Object value = settings.get(key);
        return value == null ? otherwise : Long.parseLong(value.toString());
    }

    /** What the brokers' timers and the clients' own threads do. */
    private void tick() {
        world.after(TICK_MS, this::tick);
        links.removeIf(link -> link.dead);
        for (Link link : links) {
            if (link.isConnected()) {
                link.consumers.forEach(FakeConsumer::heartbeat);
                link.producers.forEach(FakeProducer::linger);
            }
        }
        groups.values().forEach(FakeGroup::expire);
        transactions.expire();
    }
}
