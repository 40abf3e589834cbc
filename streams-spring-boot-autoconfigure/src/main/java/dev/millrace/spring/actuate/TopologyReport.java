package dev.millrace.spring.actuate;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.millrace.spring.config.ConfiguredTopology;
import dev.millrace.spring.config.Places;
import dev.millrace.streams.KafkaStreams;
import dev.millrace.streams.StreamsMetadata;
import dev.millrace.streams.errors.InvalidStateStoreException;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.status.Rebalance;
import dev.millrace.streams.status.StandbyStatus;
import dev.millrace.streams.status.StreamsStatus;
import dev.millrace.streams.status.TaskStatus;
import dev.millrace.streams.status.ThreadStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/**
 * One topology as the endpoint shows it. The names are a public contract, and what is unknown is written as null.
 *
 * @param instances the members of the group that have a web server; null if none is known
 */
@JsonInclude(ALWAYS)
public record TopologyReport(
        String applicationId,
        String state,
        @Nullable String reason,
        String guarantee,
        boolean paused,
        List<ThreadReport> threads,
        List<TaskReport> tasks,
        List<RebalanceReport> rebalances,
        @Nullable List<InstanceReport> instances)
        implements OperationResponseBody {

    /** A processing thread, with its stack while it is stalled. */
    @JsonInclude(ALWAYS)
    public record ThreadReport(
            String name,
            String state,
            double busy,
            List<String> tasks,
            @Nullable List<String> stack) {
        static ThreadReport of(ThreadStatus thread, Duration stalledAfter) {
            return new ThreadReport(
                    thread.name(),
                    thread.state(),
                    Math.round(thread.busy() * 100) / 100.0,
                    names(thread.tasks()),
                    thread.sinceLastStep().compareTo(stalledAfter) > 0 ? Stacks.of(thread.name()) : null);
        }
    }

    /**
     * A task, or a copy of its stores.
     *
     * @param role {@code ACTIVE}, {@code STANDBY}, or {@code WARM_UP} for a copy whose task is to move here
     * @param changelogLag how far a copy is behind
     */
    @JsonInclude(ALWAYS)
    public record TaskReport(
            String id,
            String role,
            String state,
            String thread,
            long processed,
            @Nullable Instant streamTime,
            @Nullable Long latencyMillis,
            Map<String, Long> dropped,
            TaskStatus.@Nullable Restore restore,
            @Nullable Long changelogLag,
            @Nullable FailureReport failure,
            List<PartitionReport> partitions) {
        static TaskReport of(StandbyStatus copy) {
            return new TaskReport(
                    copy.id().toString(),
                    copy.warmUp() ? "WARM_UP" : "STANDBY",
                    (copy.lag() == null ? TaskStatus.State.STARTING : TaskStatus.State.RUNNING).name(),
                    copy.thread(),
                    0,
                    null,
                    null,
                    Map.of(),
                    null,
                    copy.lag(),
                    null,
                    List.of());
        }

        static TaskReport of(TaskStatus task) {
            TaskStatus.Failure failure = task.failure();
            Duration latency = task.latency();
            return new TaskReport(
                    task.id().toString(),
                    "ACTIVE",
                    task.state().name(),
                    task.thread(),
                    task.processed(),
                    task.streamTime(),
                    latency == null ? null : latency.toMillis(),
                    task.dropped(),
                    task.restore(),
                    null,
                    failure == null ? null : FailureReport.of(failure),
                    task.partitions().stream().map(PartitionReport::of).toList());
        }
    }

    /** What stopped a task, and at which record. */
    @JsonInclude(ALWAYS)
    public record FailureReport(
            String exception,
            String source,
            @Nullable String topic,
            @Nullable Integer partition,
            @Nullable Long offset) {
        static FailureReport of(TaskStatus.Failure failure) {
            return new FailureReport(
                    failure.exception(), failure.source(), failure.topic(), failure.partition(), failure.offset());
        }
    }

    /** An input of a task. */
    @JsonInclude(ALWAYS)
    public record PartitionReport(
            String topic,
            int partition,
            @Nullable Long committed,
            @Nullable Long lag) {
        static PartitionReport of(TaskStatus.Partition input) {
            return new PartitionReport(input.topic(), input.partition(), input.committed(), input.lag());
        }
    }

    /** A round of the group, as one thread went through it. */
    public record RebalanceReport(
            Instant at, String thread, String cause, long millis, List<String> gained, List<String> lost) {
        static RebalanceReport of(Rebalance round) {
            return new RebalanceReport(
                    round.at(),
                    round.thread(),
                    round.cause(),
                    round.millis(),
                    names(round.gained()),
                    names(round.lost()));
        }
    }

    /** A member of the group, with its tasks as of the last rebalance. */
    public record InstanceReport(String host, List<String> active, List<String> standby) {
        static InstanceReport of(StreamsMetadata member, Places places, String prefix) {
            return new InstanceReport(
                    member.host() + ":" + member.port(),
                    tasks(member.topicPartitions(), places, prefix),
                    tasks(member.standbyTopicPartitions(), places, prefix));
        }

        private static List<String> tasks(Set<TopicPartition> inputs, Places places, String prefix) {
            return names(inputs.stream()
                    .flatMap(input -> {
                        String topic = input.topic();
                        String internal = topic.startsWith(prefix) ? topic.substring(prefix.length()) : topic;
                        boolean isInternal = places.sources().containsKey(internal)
                                && places.sinks().contains(internal);
                        return places
                                .readerOf(isInternal ? internal : topic)
                                .map(part -> new TaskId(part, input.partition()))
                                .stream();
                    })
                    .distinct()
                    .sorted()
                    .toList());
        }
    }

    static TopologyReport of(KafkaStreams streams, ConfiguredTopology topology) {
        StreamsStatus status = streams.status();
        List<InstanceReport> members = membersOf(streams).stream()
                .map(member -> InstanceReport.of(member, topology.places(), status.applicationId() + "-"))
                .toList();
        return new TopologyReport(
                status.applicationId(),
                status.state(),
                status.reason(),
                status.guarantee(),
                streams.isPaused(),
                status.threads().stream()
                        .map(thread ->
                                ThreadReport.of(thread, topology.options().stalledAfter()))
                        .toList(),
                Stream.concat(
                                status.tasks().stream().map(TaskReport::of),
                                status.standbys().stream().map(TaskReport::of))
                        .toList(),
                status.rebalances().stream().map(RebalanceReport::of).toList(),
                members.isEmpty() ? null : members);
    }

    /** Only an engine that is at work knows them, and it may stop at any moment. */
    private static Collection<StreamsMetadata> membersOf(KafkaStreams streams) {
        try {
            return streams.metadataForAllStreamsClients();
        } catch (InvalidStateStoreException | IllegalStateException notAtWork) {
            return List.of();
        }
    }

    private static List<String> names(List<TaskId> tasks) {
        return tasks.stream().map(TaskId::toString).toList();
    }
}
