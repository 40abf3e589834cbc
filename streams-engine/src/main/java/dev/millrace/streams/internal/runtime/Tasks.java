package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.cluster.Brokers;
import dev.millrace.streams.internal.cluster.ChangelogBounds;
import dev.millrace.streams.internal.cluster.Layout;
import dev.millrace.streams.internal.cluster.Topics;
import dev.millrace.streams.internal.group.Copy;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.internal.state.Changelog;
import dev.millrace.streams.internal.task.Hold;
import dev.millrace.streams.internal.task.Start;
import dev.millrace.streams.internal.task.Surroundings;
import dev.millrace.streams.internal.task.Task;
import dev.millrace.streams.processor.TaskId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One worker's tasks. It takes each from assigned to running without blocking those that run, and closes them. */
final class Tasks {
    private static final Logger LOG = LoggerFactory.getLogger(Tasks.class);

    private final Plan plan;
    private final Shared shared;
    private final Intake intake;
    private final StartOffsets startOffsets;
    private final Restorer restorer;
    private final Standbys standbys;
    private final Map<TaskId, Assigned> assigned = new TreeMap<>();
    private final List<Task> running = new ArrayList<>();

    Tasks(Plan plan, Shared shared, Intake intake, StartOffsets startOffsets, Restorer restorer, Standbys standbys) {
        this.standbys = standbys;
        this.plan = plan;
        this.shared = shared;
        this.intake = intake;
        this.startOffsets = startOffsets;
        this.restorer = restorer;
    }

    Collection<Assigned> all() {
        return assigned.values();
    }

    List<Task> running() {
        return running;
    }

    boolean allRun() {
        return running.size() == assigned.size();
    }

    /** The tasks that have to close because the assignment lacks them, or gives them other partitions. */
    Set<TaskId> outdatedBy(Map<TaskId, Set<TopicPartition>> assignment) {
        return assigned.values().stream()
                .filter(task -> !task.partitions.equals(assignment.get(task.id)))
                .map(task -> task.id)
                .collect(Collectors.toSet());
    }

    void addMissing(Map<TaskId, Set<TopicPartition>> assignment) {
        assignment.forEach((id, partitions) -> assigned.computeIfAbsent(id, key -> {
            shared.departures().arrived(id);
            Assigned task = new Assigned(id, plan.subtopologies().get(id.subtopology()), partitions, newHold());
            task.subtopology.stores().forEach(store -> shared.stores().expect(store.name(), id.partition()));
            return task;
        }));
    }

    /** What the group should know of these tasks' state. */
    void addCopiesTo(Map<TaskId, Copy> copies) {
        for (Assigned task : all()) {
            Task open = task.phase.task();
            if (open != null) {
                copies.put(
                        task.id,
                        new Copy(
                                Copy.Kind.ACTIVE,
                                Tenancy.positionOf(task.id, task.phase.hasResumed() ? open : null, shared)));
            }
        }
    }

    /** Moves the tasks that do not run yet one step on, and says how many have started. */
    int launch(Surroundings surroundings, Topics topics) {
        open(surroundings, topics);
        int work = 0;
        for (Assigned task : all()) {
            if (task.phase instanceof Assigned.Restoring restoring
                    && restoring.replays().stream().anyMatch(Replay::isBroken)) {
                LOG.warn("A changelog of task {} was cut while it was replayed. Starting over.", task.id);
                abandon(task);
            }
            if (task.phase instanceof Assigned.Measuring measuring
                    && measuring.bounds().isDone()) {
                restore(task, measuring);
            }
            if (task.phase instanceof Assigned.Restoring restoring
                    && restoring.replays().stream().allMatch(Replay::isDone)
                    && (task.hold == null || !task.hold.blocks(shared.time().milliseconds()) || task.started)) {
                start(task, restoring);
                work++;
            }
        }
        return work;
    }

    /** Closes tasks with a checkpoint and forgets them. Those that run have finished and committed. */
    void close(Set<TaskId> ids) {
        // The checkpoints are written side by side.
        running.stream()
                .filter(task -> ids.contains(task.id()))
                .forEach(task -> task.state().checkpoint());
        for (TaskId id : ids) {
            Assigned task = assigned.get(id);
            if (task != null) {
                Task open = task.phase.task();
                if (open != null) {
                    stop(task, open, task.phase.hasResumed());
                }
                forget(task);
            }
        }
    }

    /** Drops all that is uncommitted. The tasks stay assigned, and open again from their committed offsets. */
    void abandonAll() {
        all().forEach(this::abandon);
    }

    /** As {@link #abandonAll}, for a task that has sent nothing since the last commit. */
    void abandon(TaskId id) {
        abandon(Objects.requireNonNull(assigned.get(id)));
    }

    /** Takes what callers have asked about this worker's failed tasks. */
    void grantRequests() {
        Map<TaskId, Hold.Request> requests = shared.controls().requests;
        for (Assigned task : requests.isEmpty() ? List.<Assigned>of() : all()) {
            Hold.Request request = requests.remove(task.id);
            if (request != null && task.hold != null) {
                task.hold.grant(request);
            }
        }
    }

    private @Nullable Hold newHold() {
        String policy = shared.config().getString(StreamsConfig.ERRORS_POLICY_CONFIG);
        return policy.equals(StreamsConfig.ERRORS_STOP)
                ? null
                : new Hold(policy.equals(StreamsConfig.ERRORS_DEAD_LETTER), failure -> {
                    LOG.error(
                            "Task {} waits at a failure, and will try again",
                            failure.taskId().orElseThrow(),
                            Redaction.forLog(failure));
                    LOG.debug("The failure in full", failure);
                });
    }

    private void open(Surroundings surroundings, Topics topics) {
        List<Assigned> waiting = new ArrayList<>();
        Set<TopicPartition> partitions = new HashSet<>();
        for (Assigned task : all()) {
            if (!topics.layout().covers(task.id)) {
                shared.supervisor().setUpAgain();
            } else if (task.phase instanceof Assigned.Waiting && hasAllInputs(task, topics.layout())) {
                waiting.add(task);
                partitions.addAll(task.partitions);
            }
        }
        if (waiting.isEmpty()) {
            return;
        }
        Map<TopicPartition, Start> starts;
        try {
            starts = startOffsets.of(partitions);
        } catch (TimeoutException notYet) {
            return;
        }
        for (Assigned task : waiting) {
            Standby standby = standbys.promote(task.id);
            Task opened =
                    standby == null ? Tenancy.open(task.id, task.subtopology, surroundings, shared) : standby.task;
            if (opened != null) {
                Map<TopicPartition, Start> own = new HashMap<>(starts);
                own.keySet().retainAll(task.partitions);
                List<Replay> followed = standby == null ? List.of() : standby.replays;
                // The phase is set first, so that a failure to ask still closes the task.
                task.phase = new Assigned.Measuring(opened, own, followed, new CompletableFuture<>());
                restorer.cancel(followed, true);
                task.phase = new Assigned.Measuring(
                        opened,
                        own,
                        followed,
                        ChangelogBounds.of(opened.state().changelogs(), shared.brokers(), topics));
            }
        }
    }

    /** While a named topic is missing the group hands out the rest, and a join would run without its other side. */
    private static boolean hasAllInputs(Assigned task, Layout layout) {
        return task.subtopology.sources().stream()
                .flatMap(source -> source.topics().stream())
                .allMatch(topic -> task.id.partition() >= layout.partitionsOf(topic)
                        || task.partitions.contains(new TopicPartition(topic, task.id.partition())));
    }

    private void restore(Assigned task, Assigned.Measuring measuring) {
        Map<TopicPartition, Changelog.Bounds> bounds;
        try {
            bounds = ChangelogBounds.processed(
                    Brokers.await(measuring.bounds()), measuring.starts().keySet(), input -> {
                        Start start = Objects.requireNonNull(measuring.starts().get(input));
                        return start.committed() ? start.offset().offset() : 0;
                    });
        } catch (RetriableException e) {
            // The supervisor reports an outage or a missing topic.
            abandon(task);
            return;
        }

        long now = shared.time().milliseconds();
        measuring.task().setTime(now);
        if (!measuring.followed().stream()
                .allMatch(replay -> replay.leadsTo(Objects.requireNonNull(bounds.get(replay.partition())), now))) {
            abandon(task);
            return;
        }
        Replay.Watcher watcher = new Watchers.OfRestore(shared.restoreListener().get());
        List<Replay> replays = new ArrayList<>();
        task.phase = new Assigned.Restoring(measuring.task(), measuring.starts(), replays);
        for (Changelog changelog : measuring.task().state().changelogs()) {
            Changelog.Bounds held = Objects.requireNonNull(bounds.get(changelog.partition()));
            if (measuring.hasResumed()) {
                changelog.extend(held.end());
            } else {
                changelog.resumeFrom(held);
            }
            Replay replay = new Replay(changelog, held, now, false, watcher);
            replays.add(replay);
            restorer.begin(replay);
        }
    }

    private void start(Assigned assignedTask, Assigned.Restoring restoring) {
        Task task = restoring.task();
        task.setTime(shared.time().milliseconds());
        task.keep(assignedTask.tally);
        if (assignedTask.hold != null) {
            task.keep(assignedTask.hold);
        }
        assignedTask.started = false;
        task.start(restoring.starts());
        assignedTask.started = true;
        assignedTask.phase = new Assigned.Running(task);
        running.add(task);
        intake.open(task, restoring.starts());
        task.state()
                .stores()
                .forEach((name, store) -> shared.stores().offer(name, task.id().partition(), store));
    }

    private void abandon(Assigned task) {
        Task open = task.phase.task();
        if (open != null) {
            stop(task, open, false);
        }
    }

    private void stop(Assigned task, Task open, boolean save) {
        Assigned.Phase phase = task.phase;
        task.phase = new Assigned.Waiting();
        running.remove(open);
        task.subtopology.stores().forEach(store -> shared.stores().expect(store.name(), task.id.partition()));
        try {
            intake.close(open);
        } finally {
            Tenancy.close(open, task.subtopology, save, shared);
        }
        if (phase instanceof Assigned.Restoring restoring) {
            restorer.cancel(restoring.replays(), false);
        }
    }

    private void forget(Assigned task) {
        assigned.remove(task.id);
        shared.departures().left(task.id, task.subtopology);
    }
}
