package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.KafkaStreams;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.ThreadMetadata;
import dev.millrace.streams.internal.state.WorkerState;
import dev.millrace.streams.status.Rebalance;
import dev.millrace.streams.status.StandbyStatus;
import dev.millrace.streams.status.StreamsStatus;
import dev.millrace.streams.status.TaskStatus;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What an instance shows of itself: status, thread metadata and metrics. It answers from memory, to any thread. */
public final class Board {
    private static final Logger LOG = LoggerFactory.getLogger(Instance.class);
    private static final int REBALANCES_KEPT = 50;

    final AtomicInteger failedThreads = new AtomicInteger();
    volatile @Nullable String causeOfDeath;

    /** Whether an assignment has ever run with no warm-up left. */
    volatile boolean ready;

    private final Shared shared;
    private final List<WorkerThread> threads;
    private final Lifecycle lifecycle;
    private final String adminId;
    private final Deque<Rebalance> rebalances = new ArrayDeque<>();

    Board(Shared shared, List<WorkerThread> threads, Lifecycle lifecycle, String adminId) {
        this.shared = shared;
        this.threads = threads;
        this.lifecycle = lifecycle;
        this.adminId = adminId;
    }

    void addMetrics(String clientId, Supplier<String> description) {
        Meters meters = new Meters(shared.registry(), "stream-metrics", Map.of("client-id", clientId));
        meters.gauge("application-id", shared.config()::applicationId);
        meters.gauge("topology-description", description);
        meters.gauge("state", lifecycle::state);
        meters.gauge("alive-stream-threads", () -> threadMetadata().size());
        meters.gauge("failed-stream-threads", () -> (double) failedThreads.get());
        meters.gauge("state-native-bytes", WorkerState::nativeBytes);
        meters.gauge("state-native-budget-bytes", WorkerState::nativeBudget);
    }

    synchronized void note(Rebalance round) {
        if (!round.gained().isEmpty() || !round.lost().isEmpty()) {
            LOG.info("{} gained {} and lost {}: {}", round.thread(), round.gained(), round.lost(), round.cause());
        }
        rebalances.add(round);
        if (rebalances.size() > REBALANCES_KEPT) {
            rebalances.remove();
        }
    }

    public Map<MetricName, Metric> metrics() {
        Map<MetricName, Metric> all = new LinkedHashMap<>(shared.registry().metrics());
        all.putAll(shared.brokers().metrics());
        threads.forEach(thread -> all.putAll(thread.clientMetrics()));
        return Collections.unmodifiableMap(all);
    }

    public Set<ThreadMetadata> threadMetadata() {
        return threads.stream()
                .filter(thread -> thread.phase() != WorkerThread.Phase.DEAD)
                .map(thread -> thread.metadata(adminId))
                .collect(Collectors.toSet());
    }

    public StreamsStatus status() {
        List<TaskStatus> tasks = threads.stream()
                .flatMap(thread -> thread.tasks().stream()
                        .map(task -> task.toStatus(
                                thread.getName(), shared.supervisor().ends())))
                .sorted(Comparator.comparing(TaskStatus::id))
                .toList();
        KafkaStreams.State state = lifecycle.state();
        return new StreamsStatus(
                shared.config().applicationId(),
                state.name(),
                state.isRunningOrRebalancing() ? trouble() : causeOfDeath,
                shared.config().getString(StreamsConfig.PROCESSING_GUARANTEE_CONFIG),
                ready,
                threads.stream().map(WorkerThread::status).toList(),
                tasks,
                rebalances(),
                threads.stream()
                        .flatMap(thread -> thread.standbys().stream()
                                .map(standby -> new StandbyStatus(
                                        standby.taskId(), thread.getName(), standby.warmUp(), standby.lag())))
                        .sorted(Comparator.comparing(StandbyStatus::id))
                        .toList());
    }

    public List<String> stepsInHand() {
        return threads.stream()
                .flatMap(thread -> thread.tasks().stream())
                .map(task -> task.stepInHand().get())
                .filter(Objects::nonNull)
                .toList();
    }

    private synchronized List<Rebalance> rebalances() {
        return List.copyOf(rebalances);
    }

    private @Nullable String trouble() {
        return Stream.concat(
                        Stream.of(shared.supervisor().trouble()),
                        threads.stream().map(WorkerThread::trouble))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }
}
