package dev.millrace.streams.internal.runtime;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.ClientInstanceIds;
import dev.millrace.streams.CloseOptions;
import dev.millrace.streams.KafkaClientSupplier;
import dev.millrace.streams.KafkaStreams.State;
import dev.millrace.streams.KafkaStreams.StateListener;
import dev.millrace.streams.LagInfo;
import dev.millrace.streams.StoreQueryParameters;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.errors.StreamsNotStartedException;
import dev.millrace.streams.errors.StreamsUncaughtExceptionHandler;
import dev.millrace.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import dev.millrace.streams.errors.TopologyException;
import dev.millrace.streams.internal.cluster.Brokers;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.internal.state.StateResources;
import dev.millrace.streams.internal.state.StoreSpec;
import dev.millrace.streams.internal.state.WorkerState;
import dev.millrace.streams.internal.task.Hold;
import dev.millrace.streams.internal.task.UserSensors;
import dev.millrace.streams.processor.StandbyUpdateListener;
import dev.millrace.streams.processor.StateRestoreListener;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.query.StateQueryRequest;
import dev.millrace.streams.query.StateQueryResult;
import dev.millrace.streams.status.Rebalance;
import dev.millrace.streams.status.TaskStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.utils.Time;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One running copy of an application: its threads, and its way from created to closed. Any thread may call it. */
public final class Instance {
    private static final Logger LOG = LoggerFactory.getLogger(Instance.class);

    private final Supplier<Plan> planner;
    private final StreamsConfig config;

    private final String clientId;
    private final Lifecycle lifecycle;
    private final Metrics metrics;
    private final Shared shared;
    private final Thread supervisorThread;
    private final Set<String> storeNames = new TreeSet<>();
    private final LocalQueries queries;
    private final Crew crew = new Crew(this::newThread, () -> state().isRunningOrRebalancing());
    private final List<WorkerThread> threads = crew.all();
    private final Board board;
    private final Whereabouts whereabouts;
    private final boolean hasTasks;
    private final @Nullable Globals globals;

    private final CountDownLatch closed = new CountDownLatch(1);
    private final AtomicReference<@Nullable StateRestoreListener> restoreListener = new AtomicReference<>();

    private volatile StreamsUncaughtExceptionHandler handler = failure -> StreamThreadExceptionResponse.SHUTDOWN_CLIENT;

    /**
     * Checks the topology and the settings, and locks the state directory. It touches no network.
     *
     * @param planner gives each worker a plan of its own
     */
    public Instance(
            Supplier<Plan> planner,
            Supplier<String> description,
            StreamsConfig config,
            KafkaClientSupplier clients,
            Time time) {
        Plan plan = planner.get();
        if (plan.subtopologies().isEmpty()) {
            throw new TopologyException("The topology reads no topic. Add a source, a stream or a table.");
        }
        Stream.concat(plan.subtopologies().stream(), plan.globals().stream())
                .forEach(sub -> sub.stores().stream().map(StoreSpec::name).forEach(storeNames::add));
        WorkerState.requireRoomFor(config);
        this.planner = planner;
        this.hasTasks = !plan.merged().nodes().isEmpty();
        this.config = config;
        String configuredId = config.getString(StreamsConfig.CLIENT_ID_CONFIG);
        this.clientId = configuredId.isEmpty() ? config.applicationId() : configuredId;
        this.lifecycle = new Lifecycle(config.applicationId());
        Map<String, Object> adminSettings = config.getAdminConfigs(adminId());
        Brokers brokers = new Brokers(() -> clients.getAdmin(adminSettings));
        Supervisor supervisor = new Supervisor(
                plan, config, time, brokers, clients, this::tasks, failure -> goesOnAfter(failure, this::askAllToStop));
        this.supervisorThread = new Thread(supervisor, clientId + "-supervisor");
        StateDirectory directory = StateDirectory.lock(config);
        this.metrics = UserSensors.registry(config, time);
        LocalStores stores = new LocalStores();
        this.queries = new LocalQueries(stores, storeNames, config, this::state);
        this.shared = new Shared(
                config,
                clients,
                time,
                StateResources.REAL,
                metrics,
                new Controls(),
                brokers,
                supervisor,
                directory,
                stores,
                new Departures(stores),
                restoreListener);
        this.whereabouts = new Whereabouts(plan, shared);
        this.globals = plan.globals().isEmpty()
                ? null
                : new Globals(clientId + "-global", plan, shared, new Threads()::phaseChanged, this::globalsFailed);
        shared.controls().globalStores = globals == null ? Map.of() : null;
        this.board = new Board(shared, threads, lifecycle, adminId());
        board.addMetrics(clientId, description);
        try {
            for (int i = 0; hasTasks && i < config.getInt(StreamsConfig.NUM_STREAM_THREADS_CONFIG); i++) {
                crew.hire();
            }
        } catch (RuntimeException e) {
            release();
            throw e;
        }
    }

    public State state() {
        return lifecycle.state();
    }

    public void setStateListener(@Nullable StateListener listener) {
        requireCreated("set the state listener");
        lifecycle.listen(listener);
    }

    public void setRestoreListener(@Nullable StateRestoreListener listener) {
        requireCreated("set the restore listener");
        restoreListener.set(listener);
    }

    public void setStandbyListener(@Nullable StandbyUpdateListener listener) {
        requireCreated("set the standby listener");
        shared.controls().standbyListener = listener;
    }

    public void setExceptionHandler(StreamsUncaughtExceptionHandler handler) {
        requireCreated("set the exception handler");
        this.handler = Objects.requireNonNull(handler, "handler");
    }

    public void start() {
        requireCreated("start");
        boolean first = lifecycle.moveTo(State.REBALANCING);
        synchronized (crew) {
            if (first && state().isRunningOrRebalancing()) {
                LOG.info(
                        "Starting {} with {} thread(s), {}",
                        config.applicationId(),
                        threads.size(),
                        config.getString(StreamsConfig.PROCESSING_GUARANTEE_CONFIG));
                supervisorThread.start();
                if (globals != null) {
                    globals.start();
                }
                threads.stream()
                        .filter(thread -> thread.getState() == Thread.State.NEW)
                        .forEach(Thread::start);
            }
        }
        // Programs query global stores right after start(). One that waits for its cluster must not hang here.
        if (globals != null && !config.getBoolean(StreamsConfig.WAIT_FOR_CLUSTER_CONFIG)) {
            try {
                globals.awaitLoaded();
            } catch (InterruptedException e) {
                throw new InterruptException(e);
            }
        }
    }

    /** Says whether everything had closed in time. If not, closing goes on in the background. */
    public boolean close(CloseOptions options) {
        GroupMembershipOperation membership = GroupMembershipOperation.valueOf(
                options.groupMembershipOperation().name());
        shutDown(State.PENDING_SHUTDOWN, State.NOT_RUNNING, membership);
        // One of our own threads, in a processor or a listener, would wait for itself.
        Thread caller = Thread.currentThread();
        if (state().hasCompletedShutdown()
                || threads.contains(caller)
                || others().contains(caller)
                || caller instanceof Closer) {
            return state().hasCompletedShutdown();
        }
        try {
            return closed.await(TimeUnit.MILLISECONDS.convert(options.timeout()), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    public void cleanUp() {
        if (state() == State.CREATED) {
            shared.directory().deleteTasks();
        } else if (state().hasCompletedShutdown()) {
            shared.directory().deleteTasksIfFree();
        } else {
            throw new IllegalStateException(
                    "Cannot clean up while " + state() + ". Do it before start() or after close().");
        }
    }

    public <T> T store(StoreQueryParameters<T> parameters) {
        return queries.store(parameters);
    }

    public <R> StateQueryResult<R> query(StateQueryRequest<R> request) {
        return queries.query(request);
    }

    public void setPaused(boolean paused) {
        shared.controls().paused = paused;
    }

    public boolean isPaused() {
        return shared.controls().paused;
    }

    public Optional<String> addThread() {
        return hasTasks ? crew.add() : Optional.empty();
    }

    public Optional<String> removeThread(Duration timeout) {
        Optional<WorkerThread> chosen = crew.dismiss();
        chosen.filter(thread -> thread != Thread.currentThread()).ifPresent(thread -> thread.awaitEnd(timeout));
        return chosen.map(Thread::getName);
    }

    /** Says whether the task is here and waits at a failure, which for skipping must have a record. */
    public boolean resolve(TaskId id, boolean skip) {
        TaskStatus.Failure failure = tasks().stream()
                .filter(task -> task.taskId().equals(id))
                .findFirst()
                .map(TaskSnapshot::failure)
                .orElse(null);
        if (failure == null || (skip && failure.offset() == null) || !state().isRunningOrRebalancing()) {
            return false;
        }
        if (skip) {
            shared.supervisor().ensureDeadLetterTopic();
        }
        shared.controls().requests.put(id, new Hold.Request(failure, skip));
        return true;
    }

    public Whereabouts whereabouts() {
        if (state() == State.CREATED) {
            throw new StreamsNotStartedException("Call start() before asking where stores are.");
        }
        if (!state().isRunningOrRebalancing()) {
            throw new IllegalStateException("Cannot tell where stores are while " + state() + ".");
        }
        return whereabouts;
    }

    public Map<String, Map<Integer, LagInfo>> lags() {
        return whereabouts.lags(
                tasks(),
                threads.stream().flatMap(thread -> thread.standbys().stream()).toList());
    }

    public ClientInstanceIds clientIds(Duration timeout) {
        if (!state().isRunningOrRebalancing()) {
            throw new IllegalStateException("The clients have no ids while " + state() + ".");
        }
        return ClientIds.of(shared.brokers(), threads, timeout);
    }

    public Board board() {
        return board;
    }

    private WorkerThread newThread(int number) {
        return new WorkerThread(clientId + "-" + number, planner.get(), number, shared, new Threads());
    }

    private List<Thread> others() {
        return globals == null ? List.of(supervisorThread) : List.of(supervisorThread, globals);
    }

    private void stopOthers() {
        if (globals != null) {
            globals.requestStop();
        }
        shared.supervisor().stop();
    }

    private String adminId() {
        return clientId + "-admin";
    }

    private List<TaskSnapshot> tasks() {
        return threads.stream().flatMap(thread -> thread.tasks().stream()).toList();
    }

    /** Logs a fatal failure and asks the user's handler. Unless that wants to go on, the instance shuts down. */
    private boolean goesOnAfter(Throwable failure, Runnable askAllToStop) {
        LOG.error("{} failed", Thread.currentThread().getName(), Redaction.forLog(failure));
        LOG.debug("The failure in full", failure);
        StreamThreadExceptionResponse response = StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        try {
            response = handler.handle(failure);
        } catch (RuntimeException | Error e) {
            LOG.error("The uncaught-exception handler failed", e);
        }
        if (response == StreamThreadExceptionResponse.REPLACE_THREAD) {
            return true;
        }
        board.causeOfDeath = failure instanceof StreamsException
                ? failure.getMessage()
                : failure.getClass().getName();
        if (response == StreamThreadExceptionResponse.SHUTDOWN_APPLICATION) {
            askAllToStop.run();
        }
        shutDown(State.PENDING_ERROR, State.ERROR, GroupMembershipOperation.DEFAULT);
        return false;
    }

    private void askAllToStop() {
        threads.stream().findFirst().ifPresent(WorkerThread::askAllToStop);
    }

    /** The global thread cannot be replaced. */
    private void globalsFailed(Throwable failure) {
        if (state().isRunningOrRebalancing() && goesOnAfter(failure, this::askAllToStop)) {
            board.causeOfDeath = "The thread of the global stores failed.";
            shutDown(State.PENDING_ERROR, State.ERROR, GroupMembershipOperation.DEFAULT);
        }
    }

    private void shutDown(State pending, State end, GroupMembershipOperation membership) {
        lifecycle.moveTo(
                () -> pending,
                () -> new Closer(clientId + "-closer", crew, shared, others(), this::stopOthers, membership, () -> {
                            release();
                            lifecycle.moveTo(end);
                            closed.countDown();
                        })
                        .start());
    }

    private void release() {
        shared.brokers().close();
        metrics.close();
        shared.directory().close();
    }

    private void requireCreated(String action) {
        if (state() != State.CREATED) {
            throw new IllegalStateException(
                    "Cannot %s while %s. Do it once, on a new instance.".formatted(action, state()));
        }
    }

    private final class Threads implements WorkerThread.Owner {
        @Override
        public void phaseChanged() {
            lifecycle.moveTo(
                    () -> {
                        boolean allRun = shared.controls().globalStores != null
                                && threads.stream().allMatch(thread -> thread.phase() == WorkerThread.Phase.RUNNING);
                        board.ready |= allRun
                                && threads.stream()
                                        .flatMap(thread -> thread.standbys().stream())
                                        .noneMatch(Standby.Snapshot::warmUp);
                        if (allRun) {
                            shared.departures().allRun();
                        }
                        return allRun ? State.RUNNING : State.REBALANCING;
                    },
                    () -> {});
        }

        @Override
        public void rebalanced(Rebalance round) {
            shared.departures().roundEnded();
            board.note(round);
        }

        @Override
        public void toldToStop() {
            if (state().isRunningOrRebalancing()) {
                board.causeOfDeath = requireNonNullElse(
                        board.causeOfDeath, "Another instance failed, and its handler chose SHUTDOWN_APPLICATION.");
                LOG.error("{}", board.causeOfDeath);
                shutDown(State.PENDING_ERROR, State.ERROR, GroupMembershipOperation.LEAVE_GROUP);
            }
        }

        @Override
        public void ended(WorkerThread thread, @Nullable Throwable failure) {
            if (failure != null) {
                board.failedThreads.incrementAndGet();
            }
            // The threads of an instance that has stopped stay, for their tasks' failures.
            if ((failure == null || goesOnAfter(failure, thread::askAllToStop)) && state().isRunningOrRebalancing()) {
                crew.forget(thread);
                if (!thread.isStopping()) {
                    crew.add();
                }
                phaseChanged();
            }
        }
    }
}
