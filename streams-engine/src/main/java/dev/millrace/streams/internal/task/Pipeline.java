package dev.millrace.streams.internal.task;

import dev.millrace.streams.internal.state.Expiries;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a task with concurrent mappers takes its records. They enter the first of its {@link Stages} ahead of their turn,
 * and count as processed, for the offsets and the error policy, only when they have been through the last.
 *
 * <p>If the stages ahead are stateless, a record there has left no trace, and commits and punctuators ignore it.
 * Otherwise they first wait until every record has finished.
 */
final class Pipeline implements Conveyor.Owner {
    /** How soon a task that waits for a call looks again. */
    private static final long POLL_MS = 2;

    /** How long the stages ahead may run before the task gives the worker its turn. */
    private static final long SLICE_NANOS = 10_000_000;

    /** How many expired keys are deleted together between records, so that the calls which they cause overlap. */
    private static final int EXPIRY_STEPS = 100;

    final Conveyor conveyor;

    /** Whether {@link #process} waits for calls, instead of returning. */
    boolean awaits;

    private final Task owner;
    private final TaskContext task;
    private final boolean stateless;
    private final Depth depth = new Depth();

    /** By stage, since each has a stream time of its own; empty if no store has a time to live. */
    private final List<Expiries> expiries;

    /** The stream time of the record that entered last. */
    private long timeAhead = OffsetMetadata.UNKNOWN_TIME;

    /** The oldest passage, if its call has failed and waits for the policy's next attempt. */
    private @Nullable Passage held;

    private boolean repeating;
    private int finished;

    Pipeline(Stages stages, Task owner, TaskContext task) {
        this.owner = owner;
        this.task = task;
        this.stateless = stages.areStatelessAhead();
        this.conveyor = new Conveyor(stages, task, new Savepoint(task, owner.state()), this);
        Expiries all = owner.state().expiries();
        this.expiries = all == null
                ? List.of()
                : IntStream.rangeClosed(0, stages.last())
                        .mapToObj(stage -> all.of(stages.storesIn(stage)))
                        .toList();
    }

    /** Finishes about so many records, lets others enter, and says how many have finished or expired. */
    int process(int limit) {
        finished = 0;
        dropAllOnFailure(() -> {
            while (finished < limit && step()) {
                // Each step finishes a record, or waits for one.
            }
        });
        return finished;
    }

    /** When to look for results again. */
    long nextLookMs() {
        return held == null && conveyor.size() > 0 ? task.nowMs + POLL_MS : Long.MAX_VALUE;
    }

    /** Whether a commit has to wait for records. */
    boolean isMidway() {
        return !stateless && conveyor.size() > 0;
    }

    /** Brings the task to a point where its state holds whole records only, and says how many that took. */
    int level() {
        finished = 0;
        if (isMidway()) {
            dropAllOnFailure(() -> conveyor.drain(1));
        }
        conveyor.callers().forEach(caller -> caller.slowestNanos = 0);
        return finished;
    }

    /** Runs a punctuator, an emit or other work that has no record. */
    void aside(Runnable work) {
        dropAllOnFailure(() -> conveyor.aside(work));
    }

    /** Gives the records that have not finished back to their inputs. */
    void clear() {
        conveyor.clear();
        owner.inputs().forEach(InputQueue::unread);
        depth.clear();
        timeAhead = OffsetMetadata.UNKNOWN_TIME;
        held = null;
        repeating = false;
    }

    @Override
    public void before(int stage) {
        if (!expiries.isEmpty() && expiries.get(stage).areDueAt(task.streamTime)) {
            owner.expireInHand(expiries.get(stage), task.streamTime, Long.MAX_VALUE);
        }
    }

    @Override
    public void afterStageAhead() {
        if (!stateless) {
            owner.emitIfCareful();
        }
    }

    @Override
    public void finish(Passage passage) {
        finish(passage, false);
    }

    /** Says whether there may be more to do now. */
    private boolean step() {
        Recovery policy = task.recovery;
        if (policy != null && policy.isCareful() && (held != null || conveyor.size() == 0)) {
            Recovery.Turn turn = policy.nextTurn(owner.hasChanged());
            Passage failed = held;
            if (turn == Recovery.Turn.WAIT) {
                return false;
            }
            held = null;
            if (turn == Recovery.Turn.SKIPPED) {
                if (failed != null) {
                    remove(failed);
                }
                count();
                return true;
            } else if (failed != null) {
                failed.repeat();
                repeating = true;
            }
        }
        for (int stage = expiries.size() - 1; stage >= 0 && conveyor.size() == 0; stage--) {
            if (expire(stage, task.streamTime, stage == conveyor.stages.last() ? 1 : EXPIRY_STEPS)) {
                return true;
            }
        }
        long deadline = conveyor.threads.nanoTime() + SLICE_NANOS;
        while ((conveyor.advance(1) || admit()) && conveyor.threads.nanoTime() - deadline < 0) {
            // Results go on before new records enter.
        }
        Passage first = conveyor.ready();
        if (first != null) {
            return finish(first, stateless);
        }
        if (!awaits || conveyor.size() == 0) {
            return false;
        }
        conveyor.threads.pause();
        return true;
    }

    private boolean admit() {
        int size = conveyor.size();
        if (size > 0 && (size >= conveyor.most() || !conveyor.hasRoomIn(0) || (!stateless && mustLevel()))) {
            return false;
        }
        InputQueue input = owner.nextInput();
        if (input == null || (size > 0 && task.recovery != null && task.recovery.takesAlone(input))) {
            return false;
        }
        InputQueue.Head head = input.takeAhead();
        if (head == null) {
            return false;
        }
        timeAhead = Math.max(Math.max(size == 0 ? head.timestamp() : timeAhead, task.streamTime), head.timestamp());
        Passage passage = new Passage(input, head, timeAhead, conveyor.threads.nanoTime());
        input.takeInHand(head, task.inFlight());
        Runnable trouble = head.trouble();
        conveyor.admit(passage, trouble == null ? () -> input.enter(head) : () -> conveyor.handle(trouble));
        depth.enter(passage);
        return true;
    }

    /**
     * A punctuator must find the state ahead as its record left it. And with no call to wait for, records that enter would
     * only fill a cached table beyond what the next commit can emit.
     */
    private boolean mustLevel() {
        return !depth.hasRoom() || timeAhead >= task.onStreamTime.nextDue() || conveyor.firstMadeNoCall();
    }

    /**
     * Runs the last stage, and says whether the task can go on.
     *
     * @param canHold whether the task may wait at the record with no rewind
     */
    private boolean finish(Passage passage, boolean canHold) {
        InputQueue input = passage.input;
        InputQueue.Head head = passage.head;
        if (input == null || head == null) {
            owner.guarded(() -> runLast(passage), Recovery::emitFailed);
            remove(passage);
            return true;
        }
        Recovery policy = task.recovery;
        long timeBefore = task.streamTime;
        if (!expiries.isEmpty() && expire(conveyor.stages.last(), Math.max(timeBefore, head.timestamp()), 1)) {
            return true;
        }
        try {
            owner.begin(head.timestamp());
            if (policy != null) {
                policy.beforeRecord();
            }
            runLast(passage);
            task.outbox.release();
        } catch (StepFailure e) {
            task.streamTime = timeBefore;
            if (passage.traced || (!canHold && policy != null && policy.triesAgain())) {
                // What the stages ahead have done is beyond the savepoint.
                task.releases++;
            }
            return failed(passage, owner.failed(e, input, head));
        }
        input.passAhead(head);
        remove(passage);
        if (head.trouble() == null) {
            count();
        } else {
            finished++;
        }
        if (repeating) {
            repeating = false;
            task.commitRequested = true;
            conveyor.repeatFailed();
        }
        owner.punctuateAfterRecord();
        return true;
    }

    private boolean expire(int stage, long time, int steps) {
        boolean any = owner.expire(expiries.get(stage), time, steps);
        finished += any ? 1 : 0;
        return any;
    }

    private void runLast(Passage passage) {
        conveyor.finishing = true;
        try {
            passage.legs().forEach(leg -> leg.run(task));
            owner.emitIfCareful();
            conveyor.settle();
        } finally {
            conveyor.finishing = false;
        }
    }

    private boolean failed(Passage passage, boolean skipped) {
        if (skipped) {
            remove(passage);
            count();
        } else if (passage.canRepeat()) {
            held = passage;
        } else {
            clear();
        }
        return skipped;
    }

    private void remove(Passage passage) {
        depth.leave(passage, conveyor.threads.nanoTime(), conveyor.most());
        conveyor.removeFirst();
    }

    private void count() {
        finished++;
        owner.count(1);
    }

    /** The test driver goes on after a failure. */
    private void dropAllOnFailure(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            clear();
            throw e;
        } finally {
            task.step = TaskContext.NO_STEP;
        }
    }
}
