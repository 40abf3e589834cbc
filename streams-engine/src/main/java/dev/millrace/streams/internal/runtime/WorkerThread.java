package dev.millrace.streams.internal.runtime;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.TaskMetadata;
import dev.millrace.streams.ThreadMetadata;
import dev.millrace.streams.internal.cluster.Topics;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.internal.task.Rewind;
import dev.millrace.streams.status.Rebalance;
import dev.millrace.streams.status.ThreadStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.errors.ApplicationRecoverableException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.utils.Time;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one {@link Worker}, acts on its failures, and publishes what other threads may see of it. */
final class WorkerThread extends Thread {
    private static final Logger LOG = LoggerFactory.getLogger(WorkerThread.class);

    private static final long PUBLISH_MS = 100;
    private static final long BUSY_WINDOW_NANOS = 1_000_000_000;
    private static final long MAX_BACK_OFF_MS = 2_000;
    private static final int RETRIES_BEFORE_REPORTING = 3;

    /** The instance's side. */
    interface Owner {
        void phaseChanged();

        void rebalanced(Rebalance round);

        void toldToStop();

        /** The thread has closed its worker, and ends after this call. The failure is null if it was asked to stop. */
        void ended(WorkerThread thread, @Nullable Throwable failure);
    }

    /** The names are those of {@link ThreadStatus#state}. */
    enum Phase {
        STARTING,
        REBALANCING,
        RESTORING,
        RUNNING,
        PENDING_SHUTDOWN,
        DEAD
    }

    private final Plan plan;

    private final Shared shared;
    private final Time time;

    private final Owner owner;
    private final Trouble trouble;
    private final Queue<java.util.function.Consumer<Worker>> mailbox = new ConcurrentLinkedQueue<>();
    private final WorkerMeters meters;

    private volatile WorkerClients clients;
    private volatile @Nullable Worker worker;
    private volatile @Nullable GroupMembershipOperation stop;
    private volatile Phase phase = Phase.STARTING;
    private volatile List<TaskSnapshot> tasks = List.of();
    private volatile List<Standby.Snapshot> standbys = List.of();
    private volatile long lastStepMs;
    private volatile double busy;

    private long publishedMs;
    private long windowStartNanos;
    private long waitedAtWindowStart;
    private int failuresInARow;

    WorkerThread(String name, Plan plan, int number, Shared shared, Owner owner) {
        super(name);
        setDaemon(false);
        this.plan = plan;

        this.shared = shared;
        this.time = shared.time();
        this.clients = new WorkerClients(name, WorkerClients.identityOf(number, shared), shared);
        this.owner = owner;
        this.trouble = new Trouble(shared.config(), time);
        this.lastStepMs = time.milliseconds();
        this.meters = new WorkerMeters(shared.registry(), name, time);
        meters.thread.gauge("state", () -> metadata("").threadState());
    }

    @Override
    public void run() {
        Throwable failure = null;
        try {
            while (stop == null) {
                pause(step());
            }
            finish();
        } catch (RuntimeException | Error e) {
            failure = e;
        }
        end(failure);
    }

    /** Closes the worker and tells the owner. The failure is null if the thread was asked to stop. */
    void end(@Nullable Throwable failure) {
        enter(Phase.PENDING_SHUTDOWN);
        Worker closing = worker;
        try {
            if (closing != null) {
                closing.close(
                        clients.membershipOnClose(requireNonNullElse(stop, GroupMembershipOperation.LEAVE_GROUP)));
            }
        } catch (RuntimeException e) {
            LOG.warn("{} did not close cleanly", getName(), e);
        } finally {
            tasks = tasks.stream().filter(task -> task.failure() != null).toList();
            standbys = List.of();
            enter(Phase.DEAD);
            meters.close();
            owner.ended(this, failure);
        }
    }

    void requestStop(GroupMembershipOperation membership) {
        stop = membership;
        LockSupport.unpark(this);
    }

    /** Gives up the last commit, for which the brokers cannot be reached. */
    void abandonSends() {
        Worker current = worker;
        if (current != null) {
            current.closePublisher(Duration.ZERO);
        }
    }

    boolean isStopping() {
        return stop != null;
    }

    int number() {
        return clients.member.thread();
    }

    void awaitEnd(Duration timeout) {
        try {
            join(Math.max(1, TimeUnit.MILLISECONDS.convert(timeout)));
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
        if (isAlive()) {
            throw new TimeoutException(
                    "%s has not stopped within %s. It goes on stopping.".formatted(getName(), timeout));
        }
    }

    Map<MetricName, Metric> clientMetrics() {
        Worker current = worker;
        return current == null ? Map.of() : current.clientMetrics();
    }

    /** Has the thread do something with its worker, between two steps. */
    CompletableFuture<Void> ask(java.util.function.Consumer<Worker> question) {
        CompletableFuture<Worker> turn = new CompletableFuture<>();
        CompletableFuture<Void> answer = turn.thenAccept(question);
        mailbox.add(turn::complete);
        return answer;
    }

    void askAllToStop() {
        Farewell.say(plan, clients, shared);
    }

    Phase phase() {
        return phase;
    }

    List<Standby.Snapshot> standbys() {
        return standbys;
    }

    List<TaskSnapshot> tasks() {
        return tasks;
    }

    @Nullable
    String trouble() {
        return trouble.current();
    }

    ThreadStatus status() {
        Duration sinceLastStep = Duration.ofMillis(Math.max(0, time.milliseconds() - lastStepMs));
        return new ThreadStatus(
                getName(),
                phase.name(),
                busy,
                sinceLastStep,
                tasks.stream().map(TaskSnapshot::taskId).toList());
    }

    ThreadMetadata metadata(String adminClientId) {
        String state = switch (phase) {
            case REBALANCING -> "PARTITIONS_REVOKED";
            case RESTORING -> "PARTITIONS_ASSIGNED";
            default -> phase.name();
        };
        return new Metadata(
                getName(),
                state,
                Set.copyOf(tasks),
                Set.copyOf(standbys),
                clients.consumerId,
                clients.restoreConsumerId,
                Set.of(clients.producerId),
                adminClientId);
    }

    /** Says how many milliseconds to pause before the next step. */
    long step() {
        lastStepMs = time.milliseconds();
        Topics topics = shared.supervisor().topics();
        if (topics == null || shared.controls().globalStores == null) {
            return 20;
        }
        Worker current = worker;
        try {
            if (current == null) {
                current = new Worker(plan, clients, shared, owner, meters);
                worker = current;
            }
            while (!mailbox.isEmpty()) {
                mailbox.remove().accept(current);
            }
            long commits = current.commits();
            current.step(topics);
            if (current.commits() != commits) {
                failuresInARow = 0;
                trouble.clear();
            }
            publish(current, false);
            return 0;
        } catch (RuntimeException e) {
            return recover(current, current == null ? e : current.causeOf(e));
        }
    }

    private long recover(@Nullable Worker current, RuntimeException failure) {
        Remedy remedy = Remedy.of(failure);
        if (current != null) {
            publish(current, true);
            current.rollBack();
            if (Remedy.concernsTheDisk(failure)) {
                // The fault may lie in one of their stores.
                current.dropStandbys();
            }
        }
        if (failure instanceof Rewind) {
            return 0;
        }
        if (remedy instanceof Remedy.Replaced replaced) {
            changeIdentity(current, replaced);
            return 0;
        }
        failuresInARow++;
        if (remedy instanceof Remedy.Retry retry) {
            String problem = "%s lost its uncommitted work to %s, and starts again from the last commit."
                    .formatted(getName(), retry.cause());
            if (failuresInARow >= RETRIES_BEFORE_REPORTING) {
                trouble.report(problem
                        + (retry.cause() instanceof ApplicationRecoverableException
                                ? " A step may be outlasting transaction.timeout.ms."
                                : ""));
            } else {
                LOG.info("{}", problem);
            }
        } else {
            trouble.waitOutOrThrow(remedy);
        }
        if (current != null) {
            publish(current, true);
        }
        return Math.min(MAX_BACK_OFF_MS, 100L * (failuresInARow - 1));
    }

    /** A copy of our state directory has joined in our name. It keeps the name, so the two fence each other only once. */
    private void changeIdentity(@Nullable Worker current, Remedy.Replaced replaced) {
        if (!clients.hasDerivedInstanceId) {
            throw replaced.problem();
        }
        LOG.warn(
                "{} takes a new identity, since another instance has started on a copy of its state directory.",
                getName());
        worker = null;
        tasks = List.of();
        if (current != null) {
            current.close(GroupMembershipOperation.REMAIN_IN_GROUP);
        }
        clients = new WorkerClients(getName(), shared.directory().renewIdentity(number()), shared);
        enter(Phase.REBALANCING);
    }

    /** Makes the last commit. */
    void finish() {
        enter(Phase.PENDING_SHUTDOWN);
        Worker current = worker;
        if (current == null) {
            return;
        }
        try {
            current.finish();
        } catch (RuntimeException e) {
            RuntimeException failure = current.causeOf(e);
            LOG.warn(
                    "{} could not make its last commit; those records will be processed again.",
                    getName(),
                    Redaction.forLog(failure));
        }
    }

    private void publish(Worker current, boolean now) {
        Phase next = current.isRunning() ? Phase.RUNNING : current.isSettled() ? Phase.RESTORING : Phase.REBALANCING;
        long nowMs = time.milliseconds();
        if (now || next != phase || nowMs - publishedMs >= PUBLISH_MS) {
            publishedMs = nowMs;
            tasks = current.snapshot();
            standbys = current.standbys(requireNonNull(shared.supervisor().topics()));
            long nanos = time.nanoseconds();
            if (nanos - windowStartNanos >= BUSY_WINDOW_NANOS || windowStartNanos == 0) {
                double waited = (double) (current.waitedNanos() - waitedAtWindowStart) / (nanos - windowStartNanos);
                busy = windowStartNanos == 0 ? 0 : Math.max(0, 1 - waited);
                windowStartNanos = nanos;
                waitedAtWindowStart = current.waitedNanos();
            }
            enter(next);
        }
    }

    private void enter(Phase next) {
        if (phase != next || shared.departures().isPending()) {
            phase = next;
            owner.phaseChanged();
        }
    }

    private void pause(long millis) {
        if (stop == null && millis > 0) {
            LockSupport.parkNanos(millis * 1_000_000);
        }
    }

    private record Metadata(
            String threadName,
            String threadState,
            Set<TaskMetadata> activeTasks,
            Set<TaskMetadata> standbyTasks,
            String consumerClientId,
            String restoreConsumerClientId,
            Set<String> producerClientIds,
            String adminClientId)
            implements ThreadMetadata {}
}
