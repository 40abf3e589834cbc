package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.AutoOffsetReset;
import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.plan.Node;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.internal.plan.Subtopology;
import dev.millrace.streams.internal.task.Start;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.utils.Time;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides where the main consumer reads from. The consumer itself has no reset policy, so that each source can have its
 * own and no reset goes unnoticed.
 */
final class StartOffsets {
    private static final Logger LOG = LoggerFactory.getLogger(StartOffsets.class);

    /** Short, since running tasks wait meanwhile. The consumer keeps a request for offsets going between calls. */
    private static final Duration COMMITTED_TIMEOUT = Duration.ofMillis(100);

    private static final Duration LOOK_UP_TIMEOUT = Duration.ofSeconds(5);
    private static final String BY_DURATION = "by_duration:";

    private final Consumer<?, ?> consumer;
    private final Plan plan;
    private final AutoOffsetReset configured;
    private final boolean chosen;
    private final Time time;

    /** The policy is chosen if the user set it, rather than left it to the default. */
    StartOffsets(Consumer<?, ?> consumer, Plan plan, AutoOffsetReset configured, boolean chosen, Time time) {
        this.chosen = chosen;
        this.consumer = consumer;
        this.plan = plan;
        this.configured = configured;
        this.time = time;
    }

    /** Reads a value of {@code auto.offset.reset}. */
    static AutoOffsetReset parse(String policy) {
        String name = policy.trim().toLowerCase(Locale.ROOT);
        if (name.startsWith(BY_DURATION)) {
            return AutoOffsetReset.byDuration(Duration.parse(name.substring(BY_DURATION.length())));
        }
        return switch (name) {
            case "earliest" -> AutoOffsetReset.earliest();
            case "latest" -> AutoOffsetReset.latest();
            case "none" -> AutoOffsetReset.none();
            default ->
                throw new ConfigException(
                        "auto.offset.reset", policy, "Use earliest, latest, none or by_duration:PT1H.");
        };
    }

    /**
     * Gives the committed offsets, or the reset policy's where there are none. The broker answers only once no
     * transaction has offsets pending, so whatever an earlier owner committed is then in the changelogs.
     *
     * @throws TimeoutException if there is no answer yet
     */
    Map<TopicPartition, Start> of(Set<TopicPartition> partitions) {
        Map<TopicPartition, OffsetAndMetadata> committed = consumer.committed(partitions, COMMITTED_TIMEOUT);
        Map<TopicPartition, Start> starts = new HashMap<>();
        for (TopicPartition partition : partitions) {
            OffsetAndMetadata offset = committed.get(partition);
            if (offset == null) {
                reset(partition, "The group has no committed offset for " + partition);
            } else {
                starts.put(partition, new Start(offset, true));
            }
        }
        for (TopicPartition partition : partitions) {
            starts.computeIfAbsent(
                    partition, key -> new Start(new OffsetAndMetadata(consumer.position(key, LOOK_UP_TIMEOUT)), false));
        }
        return starts;
    }

    /** Moves past positions that the broker no longer has, if the user has said how. */
    void recover(OffsetOutOfRangeException outOfRange) {
        Map<TopicPartition, OffsetAndMetadata> divergent =
                outOfRange instanceof LogTruncationException truncation ? truncation.divergentOffsets() : Map.of();
        outOfRange.offsetOutOfRangePartitions().forEach((partition, offset) -> {
            String problem = "The broker does not have offset %d of %s".formatted(offset, partition);
            OffsetAndMetadata lastCommon = divergent.get(partition);
            if (lastCommon == null) {
                refuseUnlessChosen(partition, offset, problem);
                reset(partition, problem);
            } else {
                consumer.seek(partition, lastCommon);
            }
            LOG.warn("{}: records were deleted before they were read, or the topic was replaced. Reading on.", problem);
        });
    }

    /** Reading on would leave records out of every result, or count them again. */
    private void refuseUnlessChosen(TopicPartition partition, long position, String problem) {
        OffsetAndMetadata committed =
                consumer.committed(Set.of(partition), LOOK_UP_TIMEOUT).get(partition);
        if (committed != null && committed.offset() > position) {
            throw new CommitFailedException("Another member has got further in " + partition + ".");
        }
        Node.Source source = sourceOf(partition);
        boolean hasOwnPolicy = source != null
                && source.reset() != null
                && !plan.repartitionTopics().containsKey(partition.topic());
        if (committed != null && !chosen && !hasOwnPolicy) {
            throw new StreamsException(
                    problem
                            + ": records were deleted before they were read, or the topic was cut or replaced. To accept that and read on, set auto.offset.reset=earliest, or move the group's offset with kafka-consumer-groups.");
        }
    }

    private Node.@Nullable Source sourceOf(TopicPartition partition) {
        Subtopology reader = plan.readerOf(partition.topic());
        return reader == null ? null : reader.sourceOf(partition.topic());
    }

    private void reset(TopicPartition partition, String problem) {
        Node.Source source = sourceOf(partition);
        AutoOffsetReset policy = source == null || source.reset() == null ? configured : source.reset();
        switch (policy.kind()) {
            case EARLIEST -> consumer.seekToBeginning(List.of(partition));
            case LATEST -> consumer.seekToEnd(List.of(partition));
            case BY_DURATION -> {
                long since = Math.max(0, time.milliseconds() - policy.duration().toMillis());
                OffsetAndTimestamp first = consumer.offsetsForTimes(Map.of(partition, since), LOOK_UP_TIMEOUT)
                        .get(partition);
                if (first == null) {
                    consumer.seekToEnd(List.of(partition));
                } else {
                    consumer.seek(partition, first.offset());
                }
            }
            case NONE ->
                throw new StreamsException(problem
                        + ", and the reset policy is none. Set the group's offset, or choose a policy with"
                        + " auto.offset.reset or Consumed.withOffsetResetPolicy.");
        }
    }
}
