package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.KafkaClientSupplier;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.cluster.Brokers;
import dev.millrace.streams.internal.cluster.Coordinators;
import dev.millrace.streams.internal.cluster.Lull;
import dev.millrace.streams.internal.cluster.TopicSetup;
import dev.millrace.streams.internal.cluster.Topics;
import dev.millrace.streams.internal.cluster.TopologyGuard;
import dev.millrace.streams.internal.cluster.Upstream;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.internal.task.Silence;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.utils.Time;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The instance's dealings with the cluster, on a thread apart from the workers: it sets the topics up before they join,
 * then watches for outages and deleted topics, keeps the inputs' ends for the status, and purges repartition topics.
 */
final class Supervisor implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);

    private static final long WATCH_MS = 2_000;
    private static final long RETRY_MS = 100;
    private static final int RETRIES_BEFORE_REPORTING = 50;

    private final Plan plan;
    private final StreamsConfig config;
    private final Time time;
    private final Brokers brokers;
    private final TopicSetup setup;
    private final TopologyGuard guard;
    private final @Nullable Upstream upstream;
    private final Supplier<List<TaskSnapshot>> tasks;
    private final Predicate<Throwable> goesOnAfter;
    private final Trouble trouble;
    private final Semaphore wakeUp = new Semaphore(0);

    private volatile @Nullable Topics topics;
    private volatile Map<TopicPartition, Long> ends = Map.of();
    private volatile boolean needsSetUp = true;
    private volatile boolean unreachable;
    private volatile boolean stopped;
    private volatile boolean sinkIsMissing;
    private long purgedMs;
    private long nextWatchMs;
    private int retries;

    /**
     * Makes a supervisor, which the caller runs on a thread.
     *
     * @param goesOnAfter is told of a fatal failure, and says whether to try again
     */
    Supervisor(
            Plan plan,
            StreamsConfig config,
            Time time,
            Brokers brokers,
            KafkaClientSupplier clients,
            Supplier<List<TaskSnapshot>> tasks,
            Predicate<Throwable> goesOnAfter) {
        this.plan = plan;
        this.config = config;
        this.time = time;
        this.brokers = brokers;
        this.setup = new TopicSetup(plan, config, brokers);
        this.guard = new TopologyGuard(plan, config, brokers, clients, time);
        this.upstream = Silence.thresholdOf(config) == null ? null : new Upstream(plan, config, brokers, time);
        this.tasks = tasks;
        this.goesOnAfter = goesOnAfter;
        this.trouble = new Trouble(config, time);
        this.purgedMs = time.milliseconds();
    }

    /** Null until the topics are ready. */
    @Nullable
    Topics topics() {
        return topics;
    }

    /** Called when a task turns up that the last set-up did not foresee, as when a topic starts to match a pattern. */
    void setUpAgain() {
        needsSetUp = true;
    }

    void ensureDeadLetterTopic() {
        setup.ensureDeadLetterTopic();
    }

    Map<TopicPartition, Long> ends() {
        return ends;
    }

    Lull lull() {
        return upstream == null || unreachable ? Lull.NONE : upstream.last();
    }

    /** Whether a send may be stuck until its delivery timeout. */
    boolean blocksSends() {
        return unreachable || sinkIsMissing;
    }

    boolean isUnreachable() {
        return unreachable;
    }

    @Nullable
    String trouble() {
        return trouble.current();
    }

    /** The thread ends once its current call returns, which closing the admin client brings about. */
    void stop() {
        stopped = true;
        wakeUp.release();
    }

    @Override
    public void run() {
        try {
            while (!stopped) {
                long pauseMs = WATCH_MS;
                try {
                    pauseMs = attempt();
                } catch (RuntimeException | Error e) {
                    stopped |= !goesOnAfter.test(e);
                }
                stopped |= wakeUp.tryAcquire(pauseMs, TimeUnit.MILLISECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Says how long to pause before the next attempt. */
    long attempt() {
        if (upstream == null) {
            return tend();
        }
        if (time.milliseconds() >= nextWatchMs) {
            long pauseMs = tend();
            nextWatchMs = time.milliseconds() + pauseMs;
        }
        Topics ready = topics;
        if (ready != null && !unreachable) {
            try {
                upstream.look(
                        ready.layout(),
                        tasks.get().stream()
                                .collect(Collectors.toMap(
                                        TaskSnapshot::taskId, TaskSnapshot::topicPartitions, (one, other) -> one)));
            } catch (KafkaException e) {
                LOG.debug("No task counts as idle, since the brokers did not answer", e);
            }
        }
        return Math.max(0, Math.min(Upstream.LOOK_MS, nextWatchMs - time.milliseconds()));
    }

    private long tend() {
        try {
            if (needsSetUp) {
                Coordinators.check(brokers, config.exactlyOnce());
                guard.check();
                topics = setup.run();
                needsSetUp = false;
            } else {
                watch();
            }
            guard.record(setup);
            Set<String> missing = setup.missingSinks();
            sinkIsMissing = !missing.isEmpty();
            unreachable = false;
            retries = 0;
            if (sinkIsMissing) {
                trouble.report("The cluster has no sink topic %s. Create it, or correct the name."
                        .formatted(missing.stream().collect(Collectors.joining("\" and no \"", "\"", "\""))));
            } else {
                trouble.clear();
            }
            return needsSetUp ? 0 : WATCH_MS;
        } catch (RuntimeException e) {
            if (stopped) {
                return 0;
            }
            Remedy remedy = Remedy.of(e);
            unreachable = e instanceof TimeoutException;
            if (unreachable) {
                trouble.report("The brokers at %s do not answer, or a partition has no leader. Waiting for them."
                        .formatted(String.join(",", config.getList(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG))));
                brokers.reconnect();
            } else if (remedy instanceof Remedy.Retry retry && ++retries >= RETRIES_BEFORE_REPORTING) {
                trouble.report("The cluster keeps answering with %s. Waiting for it.".formatted(retry.cause()));
            }
            trouble.waitOutOrThrow(remedy);
            return remedy instanceof Remedy.Retry ? RETRY_MS : WATCH_MS;
        }
    }

    private void watch() {
        if (setup.verify()) {
            setUpAgain();
        }
        List<TaskSnapshot> snapshots = tasks.get();
        Set<TopicPartition> inputs = snapshots.stream()
                .flatMap(task -> task.topicPartitions().stream())
                .collect(Collectors.toSet());
        try {
            ends = Brokers.await(brokers.readableEnds(inputs));
        } catch (RetriableException e) {
            // The brokers have just answered, so this concerns single partitions, whose lag is then unknown.
            ends = Map.of();
        }
        if (time.milliseconds() - purgedMs >= config.getLong(StreamsConfig.REPARTITION_PURGE_INTERVAL_MS_CONFIG)) {
            purgedMs = time.milliseconds();
            purge(snapshots);
        }
    }

    private void purge(List<TaskSnapshot> snapshots) {
        Map<TopicPartition, RecordsToDelete> processed = new HashMap<>();
        snapshots.forEach(task -> task.committedOffsets().forEach((partition, offset) -> {
            if (offset > 0 && plan.repartitionTopics().containsKey(partition.topic())) {
                processed.put(partition, RecordsToDelete.beforeOffset(offset));
            }
        }));
        if (!processed.isEmpty()) {
            KafkaFuture<Void> unused = brokers.admin()
                    .deleteRecords(processed)
                    .all()
                    .whenComplete((done, failure) -> {
                        if (failure != null && !stopped) {
                            LOG.warn(
                                    "Cannot purge the repartition topics {}, so they grow. The application needs Delete on them. The cause: {}",
                                    processed.keySet().stream()
                                            .map(TopicPartition::topic)
                                            .distinct()
                                            .toList(),
                                    failure.toString());
                        }
                    });
        }
    }
}
