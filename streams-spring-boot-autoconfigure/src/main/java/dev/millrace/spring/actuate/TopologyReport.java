package dev.millrace.spring.actuate;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.millrace.spring.config.ConfiguredTopology;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.status.Rebalance;
import dev.millrace.streams.status.StreamsStatus;
import dev.millrace.streams.status.TaskStatus;
import dev.millrace.streams.status.ThreadStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/**
 * One topology as the endpoint shows it. The names are a public contract, and what is unknown is written as null.
 *
 * @param instances the other members of the group, which the engine does not know
 */
@JsonInclude(ALWAYS)
public record TopologyReport(
        String applicationId,
        String state,
        @Nullable String reason,
        String guarantee,
        List<ThreadReport> threads,
        List<TaskReport> tasks,
        List<RebalanceReport> rebalances,
        @Nullable List<Object> instances)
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

    /** A task. */
    @JsonInclude(ALWAYS)
    public record TaskReport(
            String id,
            String role,
            String state,
            String thread,
            long processed,
            @Nullable Instant streamTime,
            Map<String, Long> dropped,
            TaskStatus.@Nullable Restore restore,
            @Nullable FailureReport failure,
            List<PartitionReport> partitions) {
        static TaskReport of(TaskStatus task) {
            TaskStatus.Failure failure = task.failure();
            return new TaskReport(
                    task.id().toString(),
                    "ACTIVE",
                    task.state().name(),
                    task.thread(),
                    task.processed(),
                    task.streamTime(),
                    task.dropped(),
                    task.restore(),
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

    static TopologyReport of(StreamsStatus status, ConfiguredTopology topology) {
        return new TopologyReport(
                status.applicationId(),
                status.state(),
                status.reason(),
                status.guarantee(),
                status.threads().stream()
                        .map(thread ->
                                ThreadReport.of(thread, topology.options().stalledAfter()))
                        .toList(),
                status.tasks().stream().map(TaskReport::of).toList(),
                status.rebalances().stream().map(RebalanceReport::of).toList(),
                null);
    }

    private static List<String> names(List<TaskId> tasks) {
        return tasks.stream().map(TaskId::toString).toList();
    }
}
