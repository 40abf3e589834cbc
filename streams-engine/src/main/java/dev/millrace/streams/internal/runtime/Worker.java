package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.cluster.Topics;
import dev.millrace.streams.internal.group.Copy;
import dev.millrace.streams.internal.group.Duties;
import dev.millrace.streams.internal.group.Group;
import dev.millrace.streams.internal.group.MemberId;
import dev.millrace.streams.internal.group.Roster;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.internal.state.WorkerState;
import dev.millrace.streams.internal.task.Rewind;
import dev.millrace.streams.internal.task.Surroundings;
import dev.millrace.streams.internal.task.Task;
import dev.millrace.streams.internal.task.UserSensors;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.status.Rebalance;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.utils.Time;
import org.jspecify.annotations.Nullable;

/**
 * One member of the group, with its consumer, its producer and its tasks. One thread calls {@link #step} over and over.
 * After an exception the caller must {@link #rollBack} before the next step.
 */
final class Worker {
    private static final long LAUNCH_WAIT_MS = 10;
    private static final long FIRST_RATION = 1_000;

    private static final long LAST_ROUND_MS = 3_500;
    private static final long LAST_ROUND_WITH_WORK_MS = 30_000;
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);

    private final Shared shared;
    private final Time time;
    private final WorkerClients clients;
    private final Group group;
    private final Consumer<byte[], byte[]> consumer;
    private final Intake intake;
    private final StartOffsets startOffsets;
    private final Restorer restorer;
    private final Tasks tasks;
    private final Standbys standbys;
    private final WorkerState state;
    private final Turns turns;
    private final Pace pace;
    private final @Nullable Idling idling;
    private final Committer committer;
    private final Fencing fencing;

    private final WorkerThread.Owner owner;
    private final WorkerMeters meters;
    private final long pollMs;

    /** Null before the first step and after a rollback. Other threads may close it, to unblock this one. */
    private volatile @Nullable Publisher publisher;

    private @Nullable Surroundings surroundings;
    private Duties duties = Duties.NONE;
    private boolean assignmentChanged;
    private @Nullable RuntimeException failedInCallback;
    private boolean working;
    private boolean finished;

    private long waitedNanos;
    private long commits;

    Worker(Plan plan, WorkerClients clients, Shared shared, WorkerThread.Owner owner, WorkerMeters meters) {
        this.meters = meters;
        this.shared = shared;
        this.time = shared.time();
        this.clients = clients;
        this.owner = owner;
        this.pollMs = shared.config().getLong(StreamsConfig.POLL_MS_CONFIG);
        this.fencing = new Fencing(shared.config().applicationId(), shared.brokers(), time);
        this.group = new Group(plan, shared.config(), clients.identity(), new Rebalances(), time);
        this.consumer = clients.consumer(group.consumerSettings());
        this.intake = new Intake(consumer);

        this.startOffsets = new StartOffsets(consumer, plan, clients.resetPolicy, clients.hasOwnResetPolicy, time);
        this.restorer = new Restorer(clients::restoreConsumer, time);
        this.standbys = new Standbys(plan, shared, restorer);
        this.tasks = new Tasks(plan, shared, intake, startOffsets, restorer, standbys);
        this.state = new WorkerState(shared.config(), shared.resources());
        // A commit interval that the user chose holds until emitting has proved too slow for it.
        Ration ration = new Ration(clients.cadence.equals(Cadence.ADAPTIVE) ? FIRST_RATION : Long.MAX_VALUE);
        this.committer = new Committer(consumer, shared.config().exactlyOnce(), ration, time, clients.sessionMs);
        this.pace = new Pace(clients.cadence, ration, state, intake);
        this.turns = new Turns(time, state, ration, meters);
        this.idling = Idling.of(shared);
        meters.state = state;
        group.join(consumer);
    }

    void step(Topics topics) {
        pace.uncommitted |= poll(waitMs());
        Publisher out = connect(topics);
        out.check();
        follow();
        tasks.grantRequests();
        boolean canCommit = !group.isRebalancing();
        int restored = restore(topics);
        int work;
        try {
            work = advance(topics, canCommit);
        } catch (Rewind rewind) {
            if (!rewind.isAlone()) {
                throw rewind;
            }
            tasks.abandon(rewind.task());
            work = 1;
        }
        out.dispatch();
        intake.regulate();
        working = work + restored > 0;
        pace.uncommitted |= work > 0;
        if (canCommit && pace.isDue(tasks.running(), time.milliseconds())) {
            commit();
        }
        group.askForRoundIfDue(isSettled() && standbys.areWarm());
    }

    /** Whether every task that is meant for this worker runs. */
    boolean isRunning() {
        return isSettled() && tasks.allRun() && publisher != null;
    }

    boolean isSettled() {
        return group.isSettled() && !assignmentChanged;
    }

    /** Any thread may call this. */
    Map<MetricName, Metric> clientMetrics() {
        Map<MetricName, Metric> all = new HashMap<>(consumer.metrics());
        all.putAll(restorer.metrics());
        Publisher out = publisher;
        if (out != null) {
            all.putAll(out.producer().metrics());
        }
        return all;
    }

    void addIdsTo(ClientIds ids, Duration timeout) {
        Publisher out = publisher;
        ids.consumerInstanceIds()
                .computeIfAbsent(clients.consumerId, id -> ClientIds.idOf(() -> consumer.clientInstanceId(timeout)));
        ids.producerInstanceIds()
                .computeIfAbsent(
                        clients.producerId,
                        id -> out == null
                                ? null
                                : ClientIds.idOf(() -> out.producer().clientInstanceId(timeout)));
    }

    List<TaskSnapshot> snapshot() {
        meters.update(tasks.all());
        return tasks.all().stream().map(task -> TaskSnapshot.of(task, intake)).toList();
    }

    List<Standby.Snapshot> standbys(Topics topics) {
        return standbys.snapshot(topics);
    }

    /** Grows with each commit that shows the worker to be well. */
    long commits() {
        return commits;
    }

    /** How long the worker has waited for input in all. */
    long waitedNanos() {
        return waitedNanos;
    }

    /** The failure behind an exception from a step: a failed send shows up in many forms, in user code too. */
    RuntimeException causeOf(RuntimeException thrown) {
        Publisher out = publisher;
        return out == null ? thrown : Objects.requireNonNullElse(out.failure(), thrown);
    }

    /** Aborts the transaction and drops all uncommitted work. The next steps open the tasks again. */
    void rollBack() {
        pace.uncommitted = false;
        turns.takeCare();
        try {
            tasks.abandonAll();
        } finally {
            closePublisher(CLOSE_TIMEOUT);
            publisher = null;
        }
    }

    /** The standbys open again from their checkpoints. */
    void dropStandbys() {
        standbys.abandonAll();
    }

    /** Fails whatever the worker is waiting for the producer to do. Any thread may call it. */
    void closePublisher(Duration timeout) {
        Publisher out = publisher;
        if (out != null) {
            out.close(timeout);
        }
    }

    /**
     * Commits, and closes the tasks with a checkpoint. A round under way has to end first: nothing can be committed in it,
     * and a member that goes while it is joining holds the group up for a whole session.
     */
    void finish() {
        long start = time.milliseconds();
        while (group.isRebalancing()
                && !shared.supervisor().isUnreachable()
                && time.milliseconds() - start < (pace.uncommitted ? LAST_ROUND_WITH_WORK_MS : LAST_ROUND_MS)) {
            poll(LAUNCH_WAIT_MS);
            intake.regulate();
        }
        if (group.isRebalancing() && pace.uncommitted) {
            throw new RebalanceInProgressException("The group's rebalance has not ended.");
        }
        release(tasks.outdatedBy(Map.of()));
        finished = true;
    }

    void close(CloseOptions.GroupMembershipOperation membership) {
        try (state;
                restorer) {
            try {
                rollBack();
                tasks.close(tasks.outdatedBy(Map.of()));
            } finally {
                consumer.close(CloseOptions.groupMembershipOperation(membership).withTimeout(CLOSE_TIMEOUT));
            }
            // Others can take our tasks meanwhile.
            if (finished) {
                standbys.follow(Duties.NONE);
            }
        } finally {
            standbys.abandonAll();
            shared.directory().leftovers.resign(this);
        }
    }

    private int restore(Topics topics) {
        standbys.advance(surroundings(), topics);
        return restorer.advance(Duration.ofMillis(working ? 0 : LAUNCH_WAIT_MS));
    }

    private int advance(Topics topics, boolean canCommit) {
        int work = tasks.allRun() ? 0 : tasks.launch(surroundings(), topics);
        if (idling != null) {
            work += idling.advance(tasks.running(), canCommit);
        }
        if (!shared.controls().paused && (canCommit || !state.isExhausted())) {
            work += turns.run(tasks.running(), canCommit);
        }
        return work;
    }

    private Surroundings surroundings() {
        if (surroundings == null) {
            surroundings = new Surroundings(
                    shared.config(),
                    new UserSensors(shared.registry()),
                    state,
                    new Outlet(() -> publisher),
                    Objects.requireNonNull(shared.controls().globalStores),
                    shared.controls().callThreads);
        }
        return surroundings;
    }

    private long waitMs() {
        if (working || !restorer.isIdle()) {
            return 0;
        }
        long wait = isRunning() && !standbys.isAwaitingSurvey() ? pollMs : LAUNCH_WAIT_MS;
        return group.isRebalancing() || shared.controls().paused
                ? wait
                : pace.limit(wait, tasks.running(), time.milliseconds());
    }

    private boolean poll(long waitMs) {
        ConsumerRecords<byte[], byte[]> polled = ConsumerRecords.empty();
        long before = time.nanoseconds();
        try {
            polled = consumer.poll(Duration.ofMillis(waitMs));
        } catch (OffsetOutOfRangeException e) {
            startOffsets.recover(e);
        }
        meters.polls.record(before, 1, polled.count());
        waitedNanos += waitMs == 0 ? 0 : time.nanoseconds() - before;
        RuntimeException failure = failedInCallback;
        if (failure != null) {
            failedInCallback = null;
            throw failure;
        }
        return intake.distribute(polled);
    }

    private Publisher connect(Topics topics) {
        Publisher out = publisher;
        if (out == null) {
            out = clients.publisher(topics);
            publisher = out;
            out.initialize();
        }
        return out;
    }

    /** Brings the tasks in line with the last assignment. */
    private void follow() {
        if (group.isRebalancing()) {
            fencing.cancel();
            return;
        }
        fencing.advance();
        if (assignmentChanged) {
            release(tasks.outdatedBy(duties.active()));
            tasks.addMissing(duties.active());
            standbys.follow(duties);
            assignmentChanged = false;
        }
    }

    private void release(Set<TaskId> leaving) {
        List<Task> finishing = tasks.running().stream()
                .filter(task -> leaving.contains(task.id()))
                .toList();
        if (!finishing.isEmpty()) {
            finishing.forEach(Task::finish);
            commitTasks();
        }
        tasks.close(leaving);
    }

    private void commit() {
        long start = time.milliseconds();
        // Just after a rollback, an empty commit says nothing about whether the trouble is over.
        boolean progressed = tasks.running().stream().anyMatch(task -> task.processed() > 0) || !pace.uncommitted;
        commitTasks();
        state.maintain(start);
        if (isRunning()) {
            shared.directory()
                    .leftovers
                    .sweep(this, start, shared.config().getLong(StreamsConfig.STATE_CLEANUP_DELAY_MS_CONFIG));
        }
        turns.committed();
        commits += progressed && isRunning() ? 1 : 0;
        pace.committed(start, time.milliseconds());
    }

    private void commitTasks() {
        Publisher out = publisher;
        if (out != null) {
            long start = time.nanoseconds();
            meters.commits.record(start, committer.commit(tasks.running(), out) ? 1 : 0, 0);
        }
        pace.uncommitted = false;
    }

    private final class Rebalances implements Group.Listener {
        @Override
        public Map<TaskId, Copy> copies() {
            Leftovers leftovers = shared.directory().leftovers;
            Map<TaskId, Copy> copies = new HashMap<>(leftovers.areKeptBy(Worker.this) ? leftovers.copies() : Map.of());
            standbys.addCopiesTo(copies);
            tasks.addCopiesTo(copies);
            return copies;
        }

        @Override
        public Roster roster() {
            return shared.controls().roster;
        }

        @Override
        public void revoked(Set<TaskId> revoked) {
            try {
                release(revoked);
            } catch (RuntimeException e) {
                failedInCallback = causeOf(e);
                rollBack();
                tasks.close(revoked);
            }
        }

        @Override
        public void lost() {
            rollBack();
            tasks.close(tasks.outdatedBy(Map.of()));
            duties = Duties.NONE;
        }

        @Override
        public void assigned(Duties now, Collection<TopicPartition> added, Rebalance round) {
            intake.hold(added);
            fencing.cancel();
            duties = now;
            assignmentChanged = true;
            tasks.addMissing(now.active());
            owner.rebalanced(round);
        }

        @Override
        public void heard(Roster roster) {
            shared.controls().roster = roster;
        }

        @Override
        public void toldToStop() {
            owner.toldToStop();
        }

        @Override
        public void led(Set<MemberId> members) {
            if (shared.config().exactlyOnce()) {
                fencing.allBut(members);
            }
        }
    }
}
