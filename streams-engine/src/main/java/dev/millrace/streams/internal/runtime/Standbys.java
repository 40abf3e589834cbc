package dev.millrace.streams.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.cluster.Brokers;
import dev.millrace.streams.internal.cluster.ChangelogBounds;
import dev.millrace.streams.internal.cluster.Topics;
import dev.millrace.streams.internal.group.Copy;
import dev.millrace.streams.internal.group.Duties;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.internal.state.Changelog;
import dev.millrace.streams.internal.state.StoreSpec;
import dev.millrace.streams.internal.task.Surroundings;
import dev.millrace.streams.internal.task.Task;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.TaskId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/**
 * One worker's standbys and warm-ups. They write nothing to the brokers, so a rollback leaves them as they are. Once a
 * second it asks where their changelogs end, which tells their lag and shows a topic that was replaced.
 */
final class Standbys {
    private static final long SURVEY_MS = 1_000;

    /** How long a warm-up that has caught up waits for the others, so that they can move in one go. */
    private static final long PATIENCE_MS = 3_000;

    private final Plan plan;
    private final Shared shared;
    private final Restorer restorer;
    private final long acceptableLag;
    private final Map<TaskId, Standby> standbys = new TreeMap<>();
    private Set<TaskId> warmUps = Set.of();
    private @Nullable Survey survey;
    private long nextSurveyMs;
    private long firstWarmMs = -1;

    private record Survey(
            long askedMs, Map<Standby, Task> asked, CompletableFuture<Map<TopicPartition, Changelog.Bounds>> bounds) {}

    Standbys(Plan plan, Shared shared, Restorer restorer) {
        this.plan = plan;
        this.shared = shared;
        this.restorer = restorer;
        this.acceptableLag = shared.config().getLong(StreamsConfig.ACCEPTABLE_RECOVERY_LAG_CONFIG);
    }

    /** One that has become active stays until {@link #promote}. */
    void follow(Duties duties) {
        for (Standby standby : List.copyOf(standbys.values())) {
            if (!duties.standbys().contains(standby.id) && !duties.active().containsKey(standby.id)) {
                standbys.remove(standby.id);
                close(standby, !standby.isBroken());
            }
        }
        for (TaskId id : duties.standbys()) {
            standbys.computeIfAbsent(
                    id, key -> new Standby(id, plan.subtopologies().get(id.subtopology())));
        }
        warmUps = duties.warmUps();
        firstWarmMs = -1;
    }

    /** Hands over the task's standby, with its directory. Null if there is none that has begun to follow. */
    @Nullable
    Standby promote(TaskId id) {
        Standby standby = standbys.remove(id);
        if (standby == null) {
            return null;
        }
        if (standby.replays.isEmpty() || standby.isBroken()) {
            close(standby, false);
            return null;
        }
        return standby;
    }

    void advance(Surroundings surroundings, Topics topics) {
        if (standbys.isEmpty()) {
            survey = null;
            return;
        }
        long now = shared.time().milliseconds();
        for (Standby standby : standbys.values()) {
            if (standby.isBroken()) {
                close(standby, false);
            } else if (standby.task == null && topics.layout().covers(standby.id)) {
                standby.task = Tenancy.open(standby.id, standby.subtopology, surroundings, shared);
                nextSurveyMs = standby.task == null ? nextSurveyMs : now;
            } else if (standby.task != null && !standby.offered && standby.isWithin(acceptableLag)) {
                offer(standby, standby.task);
            }
        }
        Survey current = survey;
        if (current != null && current.bounds().isDone()) {
            survey = null;
            evaluate(current, now);
        } else if (current == null && now >= nextSurveyMs) {
            nextSurveyMs = now + SURVEY_MS;
            survey = ask(topics, now);
        }
    }

    /** Whether a warm-up is waiting to hear of its changelogs, and the worker should look again soon. */
    boolean isAwaitingSurvey() {
        return survey != null && !warmUps.isEmpty();
    }

    /** Whether it is time to ask for the tasks that were warming up. */
    boolean areWarm() {
        if (warmUps.isEmpty()) {
            return false;
        }
        long warm = warmUps.stream()
                .map(standbys::get)
                .filter(standby -> standby != null && standby.isWithin(acceptableLag))
                .count();
        long now = shared.time().milliseconds();
        firstWarmMs = warm == 0 ? -1 : firstWarmMs < 0 ? now : firstWarmMs;
        return warm == warmUps.size() || (warm > 0 && now - firstWarmMs >= PATIENCE_MS);
    }

    void addCopiesTo(Map<TaskId, Copy> copies) {
        for (Standby standby : standbys.values()) {
            long position = Tenancy.positionOf(standby.id, standby.replays.isEmpty() ? null : standby.task, shared);
            copies.put(
                    standby.id,
                    new Copy(standby.isWithin(acceptableLag) ? Copy.Kind.CAUGHT_UP : Copy.Kind.FOLLOWING, position));
        }
    }

    List<Standby.Snapshot> snapshot(Topics topics) {
        return standbys.values().stream()
                .map(standby -> standby.snapshot(topics.layout(), warmUps.contains(standby.id)))
                .toList();
    }

    /** Closes them all, and drops what no checkpoint holds. */
    void abandonAll() {
        standbys.values().forEach(standby -> close(standby, false));
    }

    /** A store with logging off is empty here, and would deny keys that exist. */
    private void offer(Standby standby, Task task) {
        standby.offered = true;
        Map<String, StateStore> stores = task.state().stores();
        standby.subtopology.stores().stream()
                .filter(StoreSpec::isRestorable)
                .forEach(spec -> shared.stores()
                        .offerStandby(spec.name(), standby.id.partition(), requireNonNull(stores.get(spec.name()))));
    }

    private Survey ask(Topics topics, long now) {
        Map<Standby, Task> asked = new LinkedHashMap<>();
        standbys.values().forEach(standby -> asked.compute(standby, (key, none) -> standby.task));
        List<Changelog> changelogs = asked.values().stream()
                .flatMap(task -> task.state().changelogs().stream())
                .toList();
        Set<TopicPartition> inputs = changelogs.stream()
                .filter(Changelog::isInput)
                .map(Changelog::partition)
                .collect(Collectors.toSet());
        CompletableFuture<Map<TopicPartition, Changelog.Bounds>> whole =
                ChangelogBounds.of(changelogs, shared.brokers(), topics);
        return new Survey(
                now,
                asked,
                inputs.isEmpty()
                        ? whole
                        : whole.thenCombine(
                                shared.brokers()
                                        .committedOffsets(shared.config().applicationId()),
                                (bounds, committed) -> ChangelogBounds.processed(
                                        bounds, inputs, input -> committed.getOrDefault(input, 0L))));
    }

    private void evaluate(Survey answered, long now) {
        Map<TopicPartition, Changelog.Bounds> bounds;
        try {
            bounds = Brokers.await(answered.bounds());
        } catch (RetriableException e) {
            // The supervisor reports an outage or a missing topic.
            return;
        }
        answered.asked().forEach((standby, task) -> {
            if (standbys.get(standby.id) != standby || standby.task != task) {
                return;
            }
            task.setTime(now);
            standby.replays.forEach(
                    replay -> replay.extend(requireNonNull(bounds.get(replay.partition())), answered.askedMs()));
            if (standby.replays.isEmpty()) {
                Replay.Watcher watcher = new Watchers.OfStandby(shared.controls().standbyListener, standby.id);
                standby.replays = task.state().changelogs().stream()
                        .map(changelog -> {
                            Changelog.Bounds held = requireNonNull(bounds.get(changelog.partition()));
                            changelog.resumeFrom(held);
                            return new Replay(changelog, held, answered.askedMs(), true, watcher);
                        })
                        .toList();
                standby.replays.forEach(restorer::begin);
            }
        });
    }

    private void close(Standby standby, boolean save) {
        Task task = standby.task;
        List<Replay> replays = standby.replays;
        standby.task = null;
        standby.replays = List.of();
        standby.offered = false;
        if (task != null) {
            try {
                Tenancy.close(task, standby.subtopology, save && !replays.isEmpty(), shared);
            } finally {
                restorer.cancel(replays, false);
            }
        }
    }
}
