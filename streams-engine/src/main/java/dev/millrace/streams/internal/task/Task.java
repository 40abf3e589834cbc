package dev.millrace.streams.internal.task;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.plan.Node;
import dev.millrace.streams.internal.plan.Subtopology;
import dev.millrace.streams.internal.state.Expiries;
import dev.millrace.streams.internal.state.TaskState;
import dev.millrace.streams.internal.state.WorkerState;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.status.TaskStatus;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One sub-topology running on one partition of its inputs.
 *
 * <p>Its life: construct, restore its {@link #state}, {@link #start}, process and commit in turns, then {@link #finish},
 * commit once more and {@link #close}. After any exception it can only be {@linkplain #abandon abandoned}.
 */
public final class Task {
    private static final Logger LOG = LoggerFactory.getLogger(Task.class);

    private final Subtopology subtopology;
    private final TaskContext context;
    private final WorkerState worker;
    private final TaskState state;
    private final @Nullable Expiries expiries;
    private final Wiring wiring;
    private final @Nullable Pipeline pipeline;
    private final InputQueues inputs;

    private @Nullable Recovery recovery;
    private long processed;
    private long expirySteps;

    private long firstUncommittedTime = -1;
    private long latencyMs = -1;

    private boolean ranSinceCommit;
    private TaskStatus.@Nullable Failure failure;

    /** Opens the task's stores in a directory that the caller has locked. */
    public Task(TaskId id, Subtopology subtopology, Path directory, Surroundings surroundings, long nowMs) {
        this.subtopology = subtopology;
        this.context = new TaskContext(id, subtopology.global(), directory, surroundings, nowMs);
        this.wiring = new Wiring(subtopology);
        this.inputs = new InputQueues(surroundings.config().getLong(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG));
        this.worker = surroundings.state();
        context.stages = Stages.of(subtopology);
        this.state = worker.open(subtopology.stores(), context);
        this.expiries = state.expiries();
        this.pipeline = context.stages == null ? null : new Pipeline(context.stages, this, context);
        context.pipeline = pipeline;
    }

    /** From now on {@link #process} waits for a concurrent mapper's calls, as the test driver needs. */
    public void awaitCalls() {
        if (pipeline != null) {
            pipeline.awaits = true;
        }
    }

    /** From now on a failure is put to the error policy, and may surface as a {@link Rewind}. */
    public void keep(Hold hold) {
        recovery = new Recovery(hold, context, state, inputs.all);
        context.recovery = recovery;
    }

    /** Goes on with the counts of the task's earlier lives. Call it before the start. */
    public void keep(Tally tally) {
        context.tally = tally;
    }

    public TaskId id() {
        return context.taskId();
    }

    public TaskState state() {
        return state;
    }

    public List<InputQueue> inputs() {
        return inputs.all;
    }

    /** Null until the start, and if idle time is off. */
    public @Nullable IdleTime idleTime() {
        return context.idleTime;
    }

    /** Moves the wall clock that the task's processors and stores see. */
    public void setTime(long nowMs) {
        context.nowMs = nowMs;
    }

    /** Wires the steps and starts the processors, once the stores are restored. */
    public void start(Map<TopicPartition, Start> starts) {
        Map<TopicPartition, Long> committed = new HashMap<>();
        starts.forEach((partition, start) -> {
            OffsetMetadata.decode(start.offset().metadata())
                    .marks()
                    .forEach((name, value) -> context.mark(name).value = Math.max(context.mark(name).value, value));
            if (start.committed()) {
                committed.put(partition, start.offset().offset());
            }
        });
        context.marksCommitted();
        context.idleTime = IdleTime.start(subtopology, this, context);
        state.start(committed);
        guarded(() -> {
            wiring.wire(context, state.stores());
            starts.forEach(this::addInput);
            hasExpiredKeys();
            wiring.start();
        });
        // The agendas were filled just now, which the next task to start must find within the budget.
        worker.relieve();
        context.flowing = true;
        ranSinceCommit = true;
    }

    public InputQueue addInput(TopicPartition partition, Start start) {
        Node.Source source = Objects.requireNonNull(subtopology.sourceOf(partition.topic()), partition.topic());
        InputQueue queue = new InputQueue(
                partition, source, subtopology.nodes().indexOf(source), wiring.stepOf(source.name()), start, context);
        inputs.all.add(queue);
        context.streamTime = Math.max(context.streamTime, queue.partitionTime());
        return queue;
    }

    /** Processes up to so many records, oldest first, or deletes as many expired keys, and says how many there were. */
    public int process(int limit) {
        if (pipeline != null) {
            return pipeline.process(limit);
        }
        long expiredBefore = expirySteps;
        int done = 0;
        try {
            while (done < limit && (recovery == null ? processNext() : processUnder(recovery))) {
                done++;
            }
        } finally {
            context.step = TaskContext.NO_STEP;
        }
        count(done - (int) (expirySteps - expiredBefore));
        return done;
    }

    /** Brings the stores that have a time to live to the stream time, and says whether they have keys to delete. */
    public boolean hasExpiredKeys() {
        return expiries != null && expiries.areDueAt(context.streamTime);
    }

    /** Runs the punctuators that are due without a new record, and says whether there were any. */
    public boolean punctuate() {
        if ((context.streamTime < context.onStreamTime.nextDue() && context.nowMs < nextPunctuationMs()) || isHeld()) {
            return false;
        }
        ranSinceCommit = true;
        level();
        guarded(() -> {
            context.onStreamTime.fire(context.streamTime);
            context.onWallClock.fire(context.nowMs);
            emitIfCareful();
        });
        return true;
    }

    /** When the task may have work although no record arrives: a punctuator, or a call's result. */
    public long nextPunctuationMs() {
        long due = isHeld() ? Long.MAX_VALUE : context.onWallClock.nextDue();
        return pipeline == null ? due : Math.min(due, pipeline.nextLookMs());
    }

    public boolean commitRequested() {
        return context.commitRequested;
    }

    /** Whether the input has moved or a store was written since the last commit. */
    public boolean hasChanged() {
        return inputs.haveMoved()
                || state.hasUncommittedWrites()
                || (context.idleTime != null && context.idleTime.needsCommit());
    }

    /** Whether the task may have sent something since the last commit, so that a commit has to include it. */
    public boolean hasRun() {
        return ranSinceCommit || context.commitRequested || hasChanged() || (pipeline != null && pipeline.isMidway());
    }

    /** Finishes the records whose calls a commit has to wait for, and says how many there were. */
    public int level() {
        return pipeline == null ? 0 : pipeline.level();
    }

    /** The slowest call of each concurrent mapper since the last {@link #level}, added up. */
    public long callNanos() {
        return pipeline == null
                ? 0
                : pipeline.conveyor
                        .callers()
                        .mapToLong(caller -> caller.slowestNanos)
                        .sum();
    }

    /** Lets the cached tables emit. */
    public void emit() {
        level();
        guarded(state::emit, Recovery::emitFailed);
        if (context.idleTime != null) {
            context.idleTime.noteHeld();
        }
    }

    public Map<TopicPartition, OffsetAndMetadata> offsetsToCommit() {

        Map<String, Long> marks = context.marksToCommit(mark -> mark.value);
        return inputs.each(input -> input.offsetToCommit(marks));
    }

    /** Where the task would begin if it were opened again now. */
    public Map<TopicPartition, Start> lastCommit() {

        Map<String, Long> marks = context.marksToCommit(mark -> mark.committed);
        return inputs.each(input -> input.lastCommit(marks));
    }

    /** Called when all sends are acknowledged, just before the offsets are committed. */
    public void prepare() {
        state.prepare(inputs.each(InputQueue::nextOffset));
    }

    public void committed(Map<TopicPartition, Long> changelogEnds) {
        state.committed(changelogEnds);
        if (firstUncommittedTime >= 0) {
            latencyMs = Math.max(0, context.nowMs - firstUncommittedTime);
        }
        inputs.all.forEach(InputQueue::committed);
        context.marksCommitted();
        nothingToCommit();
    }

    /** Says that whatever ran since the last commit has changed and sent nothing. */
    public void nothingToCommit() {
        if (recovery != null) {
            recovery.committed();
        }
        ranSinceCommit = false;
        firstUncommittedTime = -1;
        context.commitRequested = false;
        context.tally.committed();
    }

    /** Closes the processors ahead of the last commit, so that the commit holds what they write as they close. */
    public void finish() {
        emit();
        if (pipeline != null) {
            pipeline.clear();
        }
        context.flowing = false;
        ranSinceCommit = true;
        guarded(wiring::close);
    }

    /** Closes the stores, with a checkpoint. Nothing may be uncommitted. */
    public void close() {
        endCalls();
        state.close();
    }

    /** Closes everything and drops what is not committed. It never throws. */
    public void abandon() {
        context.tally.rollBack();
        context.flowing = false;
        try {
            endCalls();
            wiring.close();
        } catch (StepFailure e) {
            LOG.warn("{}", e.toException(id()).getMessage());
        } finally {
            state.abandon();
        }
    }

    /** How many records it has processed since it was opened. */
    public long processed() {
        return processed;
    }

    /** How many of those it took while another input was empty, and so perhaps out of order. */
    public long enforced() {
        return inputs.enforced;
    }

    /** The highest timestamp taken from any input, or -1. */
    public long streamTime() {
        return context.streamTime;
    }

    /** How old the first record of the last commit with input was, by the time set when that was confirmed; or -1. */
    public long latencyMs() {
        return latencyMs;
    }

    /** The name of the node that runs now, if any does. Any thread may ask, and may get an answer that is just past. */
    public @Nullable String stepInHand() {
        int step = context.step;
        return step == TaskContext.NO_STEP
                ? null
                : subtopology.nodes().get(step).name();
    }

    /** Since when the task has had records, but waited for another input. */
    public Optional<Long> idleSince() {
        return inputs.idleSinceMs < 0 ? Optional.empty() : Optional.of(inputs.idleSinceMs);
    }

    public TaskStatus.@Nullable Failure failure() {
        return failure;
    }

    /** The input to take the next record from, if it has one. */
    @Nullable
    InputQueue nextInput() {
        return inputs.next(context.nowMs);
    }

    private boolean processNext() {
        long timeBefore = context.streamTime;
        InputQueue.Head record = null;
        InputQueue queue = null;
        try {
            queue = nextInput();
            if (expiries != null && expireBefore(queue == null ? null : queue.peek(), expiries)) {
                return true;
            }
            record = queue == null ? null : queue.take();
            if (queue == null || record == null) {
                return false;
            }
            begin(record.timestamp());
            if (recovery == null) {
                queue.deliver(record, context.inFlight());
            } else {
                recovery.beforeRecord();
                queue.deliver(record, context.inFlight());
                emitIfCareful();
                context.outbox.release();
            }
        } catch (StepFailure e) {
            context.streamTime = timeBefore;
            return failed(e, queue, record);
        }
        punctuateAfterRecord();
        return true;
    }

    /** Moves the clocks to a record whose turn has come. */
    void begin(long timestamp) {
        context.streamTime = Math.max(context.streamTime, timestamp);
        if (firstUncommittedTime < 0) {
            firstUncommittedTime = timestamp;
        }
    }

    /** Returns only if the task can go on as it is, and says whether the record was skipped. */
    boolean failed(StepFailure e, @Nullable InputQueue queue, InputQueue.@Nullable Head record) {
        Recovery policy = policyFor(e);
        if (queue != null && record != null && e.released() != null) {
            throw policy.otherFailed(e.at(queue.partition(), record.raw().offset()));
        }
        if (queue != null
                && record != null
                && (e.offset() != record.raw().offset() || !queue.partition().equals(e.partition()))) {
            // A table was emitting for an earlier record. Skipping the one in hand would not help.
            throw policy.otherFailed(e.withoutRecord());
        }
        return policy.recordFailed(e, record != null);
    }

    void count(int records) {
        processed += records;
        context.tally.countProcessed(records);
    }

    void punctuateAfterRecord() {
        if (context.streamTime >= context.onStreamTime.nextDue()) {
            guarded(() -> {
                context.onStreamTime.fire(context.streamTime);
                emitIfCareful();
            });
        }
    }

    /** Takes a step towards deleting what has expired by the next record's time, and says whether there was any. */
    private boolean expireBefore(InputQueue.@Nullable Head next, Expiries stores) {
        long time = next == null ? context.streamTime : Math.max(context.streamTime, next.timestamp());
        return expire(stores, time, 1);
    }

    /** Takes up to so many steps towards deleting what has expired by that time, and says whether there was any. */
    boolean expire(Expiries stores, long time, int steps) {
        if (!stores.areDueAt(time)) {
            return false;
        }
        expirySteps++;
        ranSinceCommit = true;
        guarded(() -> expireInHand(stores, time, steps), Recovery::emitFailed);
        return true;
    }

    /** The first step must be due. */
    void expireInHand(Expiries stores, long time, long steps) {
        long left = steps;
        do {
            stores.step();
            emitIfCareful();
        } while (--left > 0 && stores.areDueAt(time));
    }

    private boolean processUnder(Recovery policy) {
        return switch (policy.isCareful() ? policy.nextTurn(hasChanged()) : Recovery.Turn.PROCESS) {
            case PROCESS -> processNext();
            case SKIPPED -> true;
            case WAIT -> false;
        };
    }

    void emitIfCareful() {
        if (recovery != null && recovery.isCareful()) {
            state.emit();
        }
    }

    private void endCalls() {
        if (pipeline != null) {
            pipeline.conveyor.close();
        }
    }

    /** Runs work that may emit, although it has no record. */
    void aside(Runnable work) {
        ranSinceCommit = true;
        guarded(() -> {
            work.run();
            emitIfCareful();
        });
    }

    boolean isHeld() {
        return recovery != null && recovery.isHolding();
    }

    private void guarded(Runnable userCode) {
        guarded(userCode, (policy, e) -> policy.otherFailed(e.withoutRecord()));
    }

    void guarded(Runnable userCode, BiFunction<Recovery, StepFailure, Rewind> response) {
        try {
            if (pipeline == null) {
                userCode.run();
            } else {
                pipeline.aside(userCode);
            }
            // A processor may have swallowed a failure that left the outbox holding.
            context.outbox.release();
        } catch (StepFailure e) {
            throw response.apply(policyFor(e), e);
        } finally {
            context.step = TaskContext.NO_STEP;
            context.inFlight().set(null, -1, 0, InFlight.NO_HEADERS);
        }
    }

    /** Throws the failure unless there is a policy for it. One of the disk or the producer is no fault of a record. */
    private Recovery policyFor(StepFailure e) {
        if (recovery != null && context.mayBeTheRecords(e.exception())) {
            return recovery;
        }
        failure = context.output().hasFailed() ? null : e.toStatus();
        throw e.toException(id());
    }
}
