package dev.millrace.streams.internal.task;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.StreamsMetrics;
import dev.millrace.streams.errors.ProcessorStateException;
import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Mark;
import dev.millrace.streams.internal.core.Released;
import dev.millrace.streams.internal.state.StateHost;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.TaskId;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** What the nodes and stores of one task share: its clocks, the record in hand, and the way out. */
final class TaskContext implements StateHost {
    static final int NO_STEP = -1;

    final Punctuations onStreamTime = new Punctuations();
    final Punctuations onWallClock = new Punctuations();
    final Outbox outbox;
    final Handlers handlers;
    final List<Mark> allMarks = new ArrayList<>();

    Tally tally;

    /** Null if a failure stops the thread. */
    @Nullable
    Recovery recovery;

    /** Both are null unless the task has a concurrent mapper. */
    @Nullable
    Stages stages;

    @Nullable
    Pipeline pipeline;

    /** Null until the task starts, and if idle time is off. */
    @Nullable
    IdleTime idleTime;

    /** How often an operator has handed on something that it held back. */
    long releases;

    /** What is being handed on now. */
    @Nullable
    Released releasing;

    long nowMs;
    long streamTime = OffsetMetadata.UNKNOWN_TIME;
    boolean commitRequested;

    /** The index of the node that runs now, or {@link #NO_STEP}. Other threads sample it, and may see an old value. */
    int step = NO_STEP;

    /** False while processors start and close, when there is no record to ask about. */
    boolean flowing;

    private final Map<String, Object> shared = new HashMap<>();
    private final TaskId id;
    private final Path directory;
    private final Surroundings surroundings;
    private final InFlight inFlight = new InFlight();
    private final Map<TopicPartition, Output.Destination> changelogs = new HashMap<>();

    private final Map<String, Mark> marks = new TreeMap<>();

    TaskContext(TaskId id, boolean global, Path directory, Surroundings surroundings, long nowMs) {
        this.id = id;
        this.directory = directory;
        this.surroundings = surroundings;
        this.outbox = new Outbox(surroundings.state().share());
        this.tally = new Tally(id);
        this.handlers = new Handlers(this, surroundings.config(), global);
        this.nowMs = nowMs;
    }

    @Nullable
    StateStore globalStore(String name) {
        return surroundings.globals().get(name);
    }

    @SuppressWarnings("unchecked") // The nodes that share a name agree on its type.
    <T> T shared(String name, Supplier<T> maker) {
        return (T) shared.computeIfAbsent(name, key -> maker.get());
    }

    @Override
    public Mark mark(String name) {
        return marks.computeIfAbsent(name, key -> {
            Mark mark = new Mark();
            allMarks.add(mark);
            return mark;
        });
    }

    @Override
    public boolean emitsAtOnce() {
        return recovery != null && flowing && recovery.isCareful();
    }

    @Override
    public void emitted() {
        if (pipeline != null) {
            pipeline.conveyor.settle();
        }
    }

    @Override
    public int stagesBelow(String store) {
        return stages == null ? 0 : stages.below(store);
    }

    @Override
    public void finishCalls() {
        if (pipeline != null) {
            pipeline.conveyor.catchUp();
        }
    }

    CallThreads newCallThreads() {
        return surroundings.callThreads().get();
    }

    /** Whether a record may be at fault, rather than the disk or the producer. */
    boolean mayBeTheRecords(Exception failure) {
        return !(failure instanceof ProcessorStateException) && !output().hasFailed();
    }

    boolean hasMark(String name) {
        return marks.containsKey(name);
    }

    void marksCommitted() {
        if (!marks.isEmpty()) {
            marks.values().forEach(mark -> mark.committed = mark.value);
        }
    }

    Map<String, Long> marksToCommit(ToLongFunction<Mark> value) {
        Map<String, Long> values = new TreeMap<>();
        marks.forEach((name, mark) -> values.put(name, value.applyAsLong(mark)));
        values.values().removeIf(time -> time < 0);
        if (new OffsetMetadata(0, values).encode().length() > OffsetMetadata.MAX_LENGTH) {
            values.keySet().removeIf(name -> name.startsWith(Mark.DISPENSABLE));
        }
        return values;
    }

    Output output() {
        return surroundings.output();
    }

    @Override
    public TaskId taskId() {
        return id;
    }

    @Override
    public StreamsConfig config() {
        return surroundings.config();
    }

    @Override
    public StreamsMetrics metrics() {
        return surroundings.metrics();
    }

    @Override
    public Path directory() {
        return directory;
    }

    @Override
    public InFlight inFlight() {
        return inFlight;
    }

    @Override
    public long nowMs() {
        return nowMs;
    }

    @Override
    public void awaitSends() {
        outbox.flush();
        output().flush();
    }

    @Override
    public void dropped(DropReason reason) {
        tally.countDropped(reason);
        handlers.dropped(reason);
    }

    @Override
    public void log(TopicPartition changelog, byte[] key, byte @Nullable [] value, long timestamp, Headers headers) {
        Output.Destination destination = changelogs.get(changelog);
        if (destination == null) {
            destination = output().changelog(changelog);
            changelogs.put(changelog, destination);
        }
        outbox.sendNow(destination, changelog.partition(), key, value, timestamp, headers, null);
    }
}
