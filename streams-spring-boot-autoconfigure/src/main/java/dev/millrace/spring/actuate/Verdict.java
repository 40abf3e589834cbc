package dev.millrace.spring.actuate;

import static java.util.Objects.requireNonNullElseGet;

import dev.millrace.spring.config.ConfiguredTopology;
import dev.millrace.spring.watch.Probes;
import dev.millrace.spring.watch.Watcher;
import dev.millrace.streams.KafkaStreams.State;
import dev.millrace.streams.status.StandbyStatus;
import dev.millrace.streams.status.StreamsStatus;
import dev.millrace.streams.status.TaskStatus;
import dev.millrace.streams.status.ThreadStatus;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.health.contributor.Status;

/** One topology's health, and what is wrong or under way. */
record Verdict(Status status, @Nullable String reason) {

    private static final Duration A_SESSION = Duration.ofSeconds(45);

    static Verdict of(StreamsStatus snapshot, ConfiguredTopology topology, Watcher watcher, boolean startsByItself) {
        return of(
                snapshot,
                topology.options().stalledAfter(),
                watcher.rebalancingFor(topology.name()),
                watcher.restoreTimeLeft(topology.name()),
                startsByItself);
    }

    static Verdict of(
            StreamsStatus snapshot,
            Duration stalledAfter,
            Duration rebalancingFor,
            @Nullable Duration restoreTimeLeft,
            boolean startsByItself) {
        State state = State.valueOf(snapshot.state());
        if (snapshot.reason() != null || Probes.isDead(state)) {
            return new Verdict(Status.DOWN, snapshot.reason());
        }
        if (state == State.CREATED && !startsByItself) {
            return new Verdict(Status.UNKNOWN, "Not started: spring.kafka.streams.auto-startup is false.");
        }
        if (!state.isRunningOrRebalancing()) {
            return new Verdict(Status.OUT_OF_SERVICE, state == State.CREATED ? "Not started yet." : "Stopped.");
        }
        for (TaskStatus task : snapshot.tasks()) {
            TaskStatus.Failure failure = task.failure();
            if (failure != null) {
                String place = failure.topic() == null
                        ? ""
                        : " on %s-%s at offset %s".formatted(failure.topic(), failure.partition(), failure.offset());
                return new Verdict(
                        Status.DOWN,
                        "Task %s failed%s: %s (%s)."
                                .formatted(task.id(), place, failure.exception(), failure.source()));
            }
        }
        for (ThreadStatus thread : snapshot.threads()) {
            if (thread.sinceLastStep().compareTo(stalledAfter) > 0) {
                return new Verdict(
                        Status.DOWN,
                        "Thread %s has made no progress for %d s, at %s."
                                .formatted(
                                        thread.name(),
                                        thread.sinceLastStep().toSeconds(),
                                        Stacks.blockingLine(thread.name())));
            }
        }
        // A healthy round can take a dead member's whole session.
        if (rebalancingFor.compareTo(stalledAfter.plus(A_SESSION)) > 0) {
            return new Verdict(
                    Status.DOWN,
                    "A rebalance has not ended after %d s. Look for an instance that is stalled."
                            .formatted(rebalancingFor.toSeconds()));
        }
        String restoring = progress(snapshot, restoreTimeLeft);
        return snapshot.ready()
                ? new Verdict(Status.UP, restoring)
                : new Verdict(Status.OUT_OF_SERVICE, requireNonNullElseGet(restoring, () -> waiting(snapshot)));
    }

    private static String waiting(StreamsStatus snapshot) {
        List<StandbyStatus> warming =
                snapshot.standbys().stream().filter(StandbyStatus::warmUp).toList();
        return warming.isEmpty()
                ? "Waiting for its first assignment."
                : "Warming up: %d changelog offsets to go."
                        .formatted(warming.stream()
                                .map(StandbyStatus::lag)
                                .filter(Objects::nonNull)
                                .mapToLong(Long::longValue)
                                .sum());
    }

    /** Null if nothing is restoring. */
    private static @Nullable String progress(StreamsStatus snapshot, @Nullable Duration timeLeft) {
        List<TaskStatus.Restore> restores = snapshot.tasks().stream()
                .map(TaskStatus::restore)
                .filter(Objects::nonNull)
                .toList();
        return restores.isEmpty()
                ? null
                : "Restoring state: %d of %d changelog offsets%s."
                        .formatted(
                                restores.stream()
                                        .mapToLong(TaskStatus.Restore::restored)
                                        .sum(),
                                restores.stream()
                                        .mapToLong(TaskStatus.Restore::total)
                                        .sum(),
                                timeLeft == null ? "" : ", about " + (timeLeft.toSeconds() + 1) + " s left");
    }
}
