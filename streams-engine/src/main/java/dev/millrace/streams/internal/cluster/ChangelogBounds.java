package dev.millrace.streams.internal.cluster;

import dev.millrace.streams.internal.state.Changelog;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;

/** Asks the brokers, without blocking, what some changelog partitions hold. */
public final class ChangelogBounds {
    private ChangelogBounds() {}

    public static CompletableFuture<Map<TopicPartition, Changelog.Bounds>> of(
            List<Changelog> changelogs, Brokers brokers, Topics topics) {
        return of(changelogs.stream().map(Changelog::partition).collect(Collectors.toSet()), brokers, topics);
    }

    public static CompletableFuture<Map<TopicPartition, Changelog.Bounds>> of(
            Set<TopicPartition> partitions, Brokers brokers, Topics topics) {
        if (partitions.isEmpty()) {
            return CompletableFuture.completedFuture(Map.of());
        }
        CompletableFuture<Map<TopicPartition, Long>> starts = brokers.offsets(partitions, OffsetSpec.earliest());
        CompletableFuture<Map<TopicPartition, Long>> ends = brokers.offsets(partitions, OffsetSpec.latest());
        CompletableFuture<Map<String, TopicDescription>> described = brokers.admin()
                .describeTopics(
                        partitions.stream().map(TopicPartition::topic).collect(Collectors.toSet()),
                        new DescribeTopicsOptions().timeoutMs(Brokers.TIMEOUT_MS))
                .allTopicNames()
                .toCompletionStage()
                .toCompletableFuture();
        // The description goes first, since it names a missing topic at once, where the offsets only time out.
        return described.thenCompose(found -> starts.thenCombine(ends, (start, end) -> {
            Map<TopicPartition, Changelog.Bounds> bounds = new HashMap<>();
            for (TopicPartition partition : partitions) {
                bounds.put(
                        partition,
                        new Changelog.Bounds(
                                Objects.requireNonNull(found.get(partition.topic()))
                                        .topicId(),
                                Objects.requireNonNull(start.get(partition)),
                                Objects.requireNonNull(end.get(partition)),
                                Objects.requireNonNull(
                                        topics.tombstoneRetentionMs().get(partition.topic()))));
            }
            return bounds;
        }));
    }

    /** Cuts the bounds of those changelogs that are inputs at the group's offsets. What lies beyond has yet to be processed. */
    public static Map<TopicPartition, Changelog.Bounds> processed(
            Map<TopicPartition, Changelog.Bounds> bounds,
            Set<TopicPartition> inputs,
            ToLongFunction<TopicPartition> committed) {
        Map<TopicPartition, Changelog.Bounds> cut = new HashMap<>(bounds);
        inputs.forEach(input -> cut.computeIfPresent(input, (key, held) -> upTo(committed.applyAsLong(input), held)));
        return cut;
    }

    private static Changelog.Bounds upTo(long committed, Changelog.Bounds held) {
        return new Changelog.Bounds(
                held.topicId(),
                held.start(),
                Math.max(held.start(), Math.min(held.end(), committed)),
                held.tombstoneRetentionMs());
    }
}
