package dev.millrace.spring.watch;

import dev.millrace.spring.StreamsInstances;
import dev.millrace.spring.StreamsRebalancedEvent;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.status.Rebalance;
import dev.millrace.streams.status.StreamsStatus;
import dev.millrace.streams.status.TaskStatus;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.SmartLifecycle;

/** Reads every engine's status twice a second, on one thread, and tells its observers and the context what it sees. */
public final class Watcher implements SmartLifecycle {
    private static final Logger LOG = LoggerFactory.getLogger(Watcher.class);
    private static final long PERIOD_MS = 500;
    private static final long SAMPLE_MS = 40;
    private static final Duration SAMPLING_LASTS = Duration.ofSeconds(90);

    private final StreamsInstances instances;
    private final ApplicationEventPublisher events;
    private final List<BiConsumer<String, StreamsStatus>> observers = new CopyOnWriteArrayList<>();
    private final Map<String, Set<Rebalance>> published = new HashMap<>();
    private final Map<String, Long> rebalancingSinceNanos = new ConcurrentHashMap<>();
    private final Map<String, RestorePace> paces = new ConcurrentHashMap<>();
    private final Map<String, StepSamples> samples = new ConcurrentHashMap<>();
    private volatile long samplesWantedUntilNanos = System.nanoTime();
    private @Nullable Future<?> sampling;
    private volatile @Nullable ScheduledExecutorService thread;

    /** Watches these engines once it is started. */
    public Watcher(StreamsInstances instances, ApplicationEventPublisher events) {
        this.instances = instances;
        this.events = events;
    }

    /** Adds an observer of each topology's status. It is never called by two threads at once. */
    public void observe(BiConsumer<String, StreamsStatus> observer) {
        observers.add(observer);
    }

    /** For how long some thread of the topology has been waiting for its group without a break. */
    public Duration rebalancingFor(String topology) {
        Long since = rebalancingSinceNanos.get(topology);
        return since == null ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - since);
    }

    /** How long the topology's restores will take at their pace so far; null if it has none, or no pace yet. */
    public @Nullable Duration restoreTimeLeft(String topology) {
        RestorePace pace = paces.get(topology);
        return pace == null ? null : pace.timeLeft();
    }

    /** How many threads each step has kept busy lately. Steps are sampled only for a while after each call. */
    public Map<String, Double> stepShares(String topology) {
        samplesWantedUntilNanos = System.nanoTime() + SAMPLING_LASTS.toNanos();
        StepSamples taken = samples.get(topology);
        return taken == null ? Map.of() : taken.shares();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // look() logs its own failures.
    public void start() {
        ScheduledExecutorService started = Executors.newSingleThreadScheduledExecutor(task -> {
            Thread watcher = new Thread(task, "streams-watcher");
            watcher.setDaemon(true);
            return watcher;
        });
        thread = started;
        look();
        started.scheduleWithFixedDelay(this::look, PERIOD_MS, PERIOD_MS, TimeUnit.MILLISECONDS);
    }

    @Override
    public void stop() {
        ScheduledExecutorService stopping = thread;
        thread = null;
        if (stopping != null) {
            stopping.shutdown();
        }
    }

    @Override
    public boolean isRunning() {
        return thread != null;
    }

    private synchronized void look() {
        sampleIfWanted();
        instances.all().forEach((topology, streams) -> {
            try {
                look(topology, streams.status());
            } catch (RuntimeException e) {
                LOG.error("A listener failed over the status of \"{}\"", topology, e);
            }
        });
    }

    private void sampleIfWanted() {
        ScheduledExecutorService running = thread;
        boolean wanted = samplesWantedUntilNanos - System.nanoTime() > 0;
        if (sampling != null && (!wanted || sampling.isDone())) {
            sampling.cancel(false);
            sampling = null;
            samples.clear();
        } else if (sampling == null && wanted && running != null) {
            sampling = running.scheduleWithFixedDelay(this::sample, 0, SAMPLE_MS, TimeUnit.MILLISECONDS);
        }
    }

    private void sample() {
        instances
                .all()
                .forEach((topology, streams) -> samples.computeIfAbsent(topology, name -> new StepSamples())
                        .add(streams.stepsInHand()));
    }

    private void pace(String topology, StreamsStatus status) {
        Map<TaskId, TaskStatus.Restore> restores = new HashMap<>();
        status.tasks().forEach(task -> restores.compute(task.id(), (id, none) -> task.restore()));
        long now = System.nanoTime();
        paces.compute(
                topology,
                (name, pace) -> restores.isEmpty()
                        ? null
                        : pace == null ? RestorePace.first(now, restores) : pace.next(now, restores));
    }

    private void look(String topology, StreamsStatus status) {
        pace(topology, status);
        if (status.threads().stream().anyMatch(worker -> worker.state().equals("REBALANCING"))) {
            rebalancingSinceNanos.putIfAbsent(topology, System.nanoTime());
        } else {
            rebalancingSinceNanos.remove(topology);
        }
        observers.forEach(observer -> observer.accept(topology, status));
        Set<Rebalance> before = published.put(topology, new HashSet<>(status.rebalances()));
        status.rebalances().stream()
                .filter(round -> before == null || !before.contains(round))
                .forEach(round -> events.publishEvent(new StreamsRebalancedEvent(topology, round)));
    }
}
