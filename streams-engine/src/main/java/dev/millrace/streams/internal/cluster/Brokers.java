package dev.millrace.streams.internal.cluster;

import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.core.TopicNames;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * The instance's admin client, and the questions that several parts ask through it. Any thread may call it. Each call
 * gives up after a few seconds with a retriable exception, so that callers notice an outage and stay responsive.
 */
public final class Brokers implements AutoCloseable {
    static final int TIMEOUT_MS = 5_000;

    private final Supplier<Admin> factory;
    private @Nullable Admin admin;
    private boolean closed;

    public Brokers(Supplier<Admin> factory) {
        this.factory = factory;
    }

    /** Waits for an answer, and throws the failure itself. */
    public static <T> T await(Future<T> future) {
        try {
            return future.get();
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new KafkaException(e.getCause());
        }
    }

    public synchronized Admin admin() {
        if (closed) {
            throw new TimeoutException("The instance is closing.");
        }
        if (admin == null) {
            admin = factory.get();
        }
        return admin;
    }

    public synchronized Map<MetricName, ? extends Metric> metrics() {
        return admin == null ? Map.of() : admin.metrics();
    }

    /** Drops the client, so that the next call starts again from the bootstrap servers. Calls under way time out. */
    public void reconnect() {
        Admin old;
        synchronized (this) {
            old = admin;
            admin = null;
        }
        if (old != null) {
            old.close(Duration.ZERO);
        }
    }

    /** Those that we may describe. */
    Set<String> topicNames() {
        return await(admin().listTopics(new ListTopicsOptions().timeoutMs(TIMEOUT_MS))
                .names());
    }

    /** Describes those of the topics that exist. */
    public Map<String, TopicDescription> describe(Collection<String> topics) {
        return describe(topics, "Write");
    }

    /** A denial names the given right, which is the one that the topics are wanted for, and implies Describe. */
    Map<String, TopicDescription> describe(Collection<String> topics, String right) {
        Map<String, TopicDescription> found = new HashMap<>();
        admin().describeTopics(topics, new DescribeTopicsOptions().timeoutMs(TIMEOUT_MS))
                .topicNameValues()
                .forEach((topic, future) -> {
                    try {
                        found.put(topic, await(future));
                    } catch (UnknownTopicOrPartitionException missing) {
                        // It is left out.
                    } catch (InvalidTopicException e) {
                        throw new StreamsException(
                                "\"%s\" is no legal name for a topic. %s".formatted(topic, TopicNames.RULE), e);
                    } catch (AuthorizationException e) {
                        throw Obstacle.deniedTopics(right, List.of(topic), e);
                    }
                });
        return found;
    }

    /**
     * Returns once the leader of each partition has answered. An idempotent producer that writes to a new partition
     * before then can be stuck on an out-of-order sequence until its delivery timeout.
     */
    public void awaitLeaders(Map<String, Integer> partitionCounts) {
        // Asking for the offsets of a topic that a broker has not heard of yet makes the client log an error.
        for (int wait = 0;
                wait < TIMEOUT_MS && describe(partitionCounts.keySet()).size() < partitionCounts.size();
                wait += 10) {
            Utils.sleep(10);
        }
        Set<TopicPartition> partitions = new HashSet<>();
        partitionCounts.forEach((topic, count) -> {
            for (int partition = 0; partition < count; partition++) {
                partitions.add(new TopicPartition(topic, partition));
            }
        });
        await(offsets(partitions, OffsetSpec.latest()));
    }

    /** With {@link OffsetSpec#latest}, gives the high watermarks, which open transactions do not hold back. */
    public CompletableFuture<Map<TopicPartition, Long>> offsets(Set<TopicPartition> partitions, OffsetSpec which) {
        return offsets(partitions, which, IsolationLevel.READ_UNCOMMITTED);
    }

    /** How far a reader of committed records can get. */
    public CompletableFuture<Map<TopicPartition, Long>> readableEnds(Set<TopicPartition> partitions) {
        return offsets(partitions, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
    }

    private CompletableFuture<Map<TopicPartition, Long>> offsets(
            Set<TopicPartition> partitions, OffsetSpec which, IsolationLevel isolation) {
        return admin().listOffsets(
                        partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> which)),
                        new ListOffsetsOptions(isolation).timeoutMs(TIMEOUT_MS))
                .all()
                .toCompletionStage()
                .toCompletableFuture()
                .thenApply(found -> found.entrySet().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, entry -> entry.getValue().offset())));
    }

    /** The group's offsets, without those that an open transaction may yet commit. */
    public CompletableFuture<Map<TopicPartition, Long>> committedOffsets(String group) {
        return commits(group)
                .thenApply(found -> found.entrySet().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, entry -> entry.getValue().offset())));
    }

    /** As {@link #committedOffsets}, with their metadata. */
    CompletableFuture<Map<TopicPartition, OffsetAndMetadata>> commits(String group) {
        return admin().listConsumerGroupOffsets(group, new ListConsumerGroupOffsetsOptions().timeoutMs(TIMEOUT_MS))
                .partitionsToOffsetAndMetadata()
                .toCompletionStage()
                .toCompletableFuture()
                .thenApply(found -> found.entrySet().stream()
                        .filter(entry -> entry.getValue() != null)
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    Collection<Node> nodes() {
        return await(admin().describeCluster(new DescribeClusterOptions().timeoutMs(TIMEOUT_MS))
                .nodes());
    }

    /** Those of any one broker; none if we may not describe them. */
    Map<String, String> brokerSettings() {
        return settings(
                        ConfigResource.Type.BROKER,
                        nodes().stream().limit(1).map(Node::idString).toList())
                .values()
                .stream()
                .findFirst()
                .orElse(Map.of());
    }

    /** The settings of each resource. One that is missing, or that we may not describe, has none. */
    Map<String, Map<String, String>> settings(ConfigResource.Type type, Collection<String> names) {
        List<ConfigResource> resources =
                names.stream().map(name -> new ConfigResource(type, name)).toList();
        Map<String, Map<String, String>> found = new HashMap<>();
        admin().describeConfigs(resources, new DescribeConfigsOptions().timeoutMs(TIMEOUT_MS))
                .values()
                .forEach((resource, future) -> found.put(resource.name(), valuesOf(future)));
        return found;
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        reconnect();
    }

    private static Map<String, String> valuesOf(KafkaFuture<Config> future) {
        try {
            return await(future).entries().stream()
                    .filter(entry -> entry.value() != null)
                    .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value));
        } catch (AuthorizationException | UnknownTopicOrPartitionException e) {
            return Map.of();
        }
    }
}
