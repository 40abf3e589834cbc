package dev.millrace.streams.internal.task;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.StreamsMetrics;
import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Mark;
import dev.millrace.streams.internal.core.Released;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.operator.OperatorContext;
import dev.millrace.streams.internal.operator.OwnClock;
import dev.millrace.streams.internal.plan.Node;
import dev.millrace.streams.internal.state.Views;
import dev.millrace.streams.processor.Cancellable;
import dev.millrace.streams.processor.PunctuationType;
import dev.millrace.streams.processor.Punctuator;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.processor.api.RecordMetadata;
import java.io.File;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.common.serialization.Serde;

/** One processor node's view of its task. */
final class NodeContext implements OperatorContext<Object, Object> {
    private final Node.Processor node;
    private final int index;
    private final TaskContext task;
    private final Map<String, StateStore> stores;
    private final Map<String, Step<Object, Object>> children;
    private final List<Runnable> startActions = new ArrayList<>();
    private final List<Runnable> closeActions = new ArrayList<>();

    NodeContext(
            Node.Processor node,
            int index,
            TaskContext task,
            Map<String, StateStore> stores,
            Map<String, Step<Object, Object>> children) {
        this.node = node;
        this.index = index;
        this.task = task;
        this.stores = stores;
        this.children = children;
    }

    void start() {
        guarded(() -> startActions.forEach(Runnable::run));
    }

    void close() {
        guarded(() -> closeActions.forEach(Runnable::run));
        task.emitted();
    }

    @Override
    public String nodeName() {
        return node.name();
    }

    @Override
    public Step<Object, Object> downstream() {
        return Wiring.toAll(children.values());
    }

    @Override
    public Map<String, Step<Object, Object>> children() {
        return children;
    }

    @Override
    public InFlight inFlight() {
        return task.inFlight();
    }

    @Override
    public void dropped(DropReason reason) {
        task.dropped(reason);
    }

    @Override
    public void release(Released what, Runnable handOn) {
        Recovery policy = task.recovery;
        if (policy == null) {
            handOn(what, handOn);
        } else {
            policy.release(what, () -> handOn(what, handOn));
        }
    }

    @Override
    public void keeps(OwnClock clock) {
        if (task.idleTime != null) {
            task.idleTime.add(node, new OwnClock(clock.time(), clock.holds(), () -> {
                task.inFlight().set(null, -1, clock.time().value, InFlight.NO_HEADERS);
                task.step = index;
                guarded(clock.release());
            }));
        }
    }

    @Override
    public void onStart(Runnable action) {
        startActions.add(action);
    }

    @Override
    public void onClose(Runnable action) {
        closeActions.add(action);
    }

    @Override
    public String applicationId() {
        return task.config().applicationId();
    }

    @Override
    public TaskId taskId() {
        return task.taskId();
    }

    @Override
    public Optional<RecordMetadata> recordMetadata() {
        InFlight record = task.inFlight();
        return task.flowing
                ? Optional.of(RecordView.of(record, record.timestamp, record.headers, node.name(), taskId()))
                : Optional.empty();
    }

    @Override
    public Serde<?> keySerde() {
        return task.config().defaultKeySerde();
    }

    @Override
    public Serde<?> valueSerde() {
        return task.config().defaultValueSerde();
    }

    @Override
    public File stateDir() {
        return task.directory().toFile();
    }

    @Override
    public StreamsMetrics metrics() {
        return task.metrics();
    }

    @Override
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The signature is Kafka Streams'.
    public <S extends StateStore> S getStateStore(String name) {
        StateStore global = task.globalStore(name);
        if (global != null) {
            return (S) Views.readOnly(global);
        }
        StateStore store = stores.get(name);
        if (store == null || !node.stores().contains(name)) {
            throw new StreamsException(("Processor %s asked for the store \"%s\", but is connected only to %s. Name the"
                            + " store where the processor is added, or return its builder from the supplier's stores().")
                    .formatted(node.name(), name, node.stores()));
        }
        return (S) store;
    }

    @Override
    public Cancellable schedule(Duration interval, PunctuationType type, Punctuator punctuator) {
        long intervalMs = Durations.millis(interval, "A punctuator's interval", 1);
        long firstDue = type == PunctuationType.STREAM_TIME
                ? 0
                : Punctuations.firstPoint(task.nowMs, intervalMs, task.nowMs + 1);
        return add(firstDue, intervalMs, type, punctuator);
    }

    @Override
    public Cancellable schedule(Instant start, Duration interval, PunctuationType type, Punctuator punctuator) {
        long intervalMs = Durations.millis(interval, "A punctuator's interval", 1);
        long now = type == PunctuationType.STREAM_TIME ? task.streamTime : task.nowMs;
        return add(Punctuations.firstPoint(start.toEpochMilli(), intervalMs, now), intervalMs, type, punctuator);
    }

    @Override
    public void commit() {
        task.commitRequested = true;
    }

    @Override
    public Map<String, Object> appConfigs() {
        Map<String, Object> all = new HashMap<>(task.config().originals());
        all.putAll(task.config().values());
        return all;
    }

    @Override
    public Map<String, Object> appConfigsWithPrefix(String prefix) {
        return task.config().originalsWithPrefix(prefix);
    }

    @Override
    public long currentSystemTimeMs() {
        return task.nowMs;
    }

    @Override
    public long currentStreamTimeMs() {
        return task.streamTime;
    }

    private Cancellable add(long firstDue, long intervalMs, PunctuationType type, Punctuator punctuator) {
        Objects.requireNonNull(punctuator, "punctuator");
        Punctuations clock = switch (type) {
            case STREAM_TIME -> task.onStreamTime;
            case WALL_CLOCK_TIME -> task.onWallClock;
        };
        return clock.add(firstDue, intervalMs, now -> {
            task.inFlight().set(null, -1, now, InFlight.NO_HEADERS);
            task.step = index;
            try {
                punctuator.punctuate(now);
            } catch (Exception e) {
                StepFailure failure = StepFailure.in(node, e, task.inFlight());
                if (StepFailure.isDecided(e) || !task.handlers.skipsFailed(node, null, e)) {
                    throw failure.decided();
                }
            }
            task.emitted();
        });
    }

    /** A handler that resumes skips what was held back, and the record in hand goes on. */
    private void handOn(Released what, Runnable action) {
        Released outer = task.releasing;
        task.releasing = what;
        try {
            action.run();
        } catch (Exception e) {
            StepFailure failure = StepFailure.in(node, e, task.inFlight());
            if (StepFailure.isDecided(e) || !task.handlers.skipsReleased(node, what, failure.exception())) {
                throw failure.decided();
            }
        } finally {
            task.releasing = outer;
        }
    }

    private void guarded(Runnable userCode) {
        try {
            userCode.run();
        } catch (Exception e) {
            throw StepFailure.in(node, e, task.inFlight());
        }
    }

    @Override
    public Mark mark(String name) {
        return task.mark(name);
    }

    @Override
    public StreamsConfig config() {
        return task.config();
    }

    @Override
    public <T> T shared(String name, Supplier<T> maker) {
        return task.shared(name, maker);
    }
}
