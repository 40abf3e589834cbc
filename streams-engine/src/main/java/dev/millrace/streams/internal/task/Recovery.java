package dev.millrace.streams.internal.task;

import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.internal.core.Released;
import dev.millrace.streams.internal.state.Expiries;
import dev.millrace.streams.internal.state.TaskState;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The error policy at work in one task. A record that fails with no store written and nothing sent is dealt with on the
 * spot. After any other failure the task is {@linkplain Rewind rewound}, and its replay stops at the record.
 *
 * <p>Something that an operator has held back is treated as a record of its own, within the one that releases it.
 */
final class Recovery {
    private final Hold hold;
    private final TaskContext task;
    private final TaskState state;
    private final @Nullable Expiries expiries;
    private final List<InputQueue> inputs;
    private final Savepoint beforeRecord;
    private long sentAtCommit;

    /** What the task may do next. */
    enum Turn {
        PROCESS,
        SKIPPED,
        WAIT
    }

    Recovery(Hold hold, TaskContext task, TaskState state, List<InputQueue> inputs) {
        this.hold = hold;
        this.task = task;
        this.state = state;
        this.expiries = state.expiries();
        this.inputs = inputs;
        this.beforeRecord = new Savepoint(task, state);
        hold.reopened();
    }

    /** Whether tables emit after each record, so that a failure below them has its record. */
    boolean isCareful() {
        return !hold.isClear();
    }

    /** Whether the task stands still, punctuators and all. */
    boolean isHolding() {
        return !hold.isClear() && (hold.blocks(task.nowMs) || inputs.stream().anyMatch(hold::isAt));
    }

    boolean triesAgain() {
        return !hold.deadLetters();
    }

    /** Whether the input's next record is the one that failed, or comes after it, and so must not run ahead. */
    boolean takesAlone(InputQueue next) {
        return !hold.isClear()
                && (hold.isReached(next, 0) || inputs.stream().anyMatch(input -> hold.isReached(input, 1)));
    }

    Turn nextTurn(boolean uncommitted) {
        if (hold.blocks(task.nowMs)) {
            return Turn.WAIT;
        }
        for (InputQueue input : inputs) {
            if (hold.isPast(input)) {
                task.commitRequested = true;
                return Turn.WAIT;
            }
            if (hold.isAt(input) && !input.isEmpty()) {
                return atFailure(input, uncommitted);
            }
        }
        return Turn.PROCESS;
    }

    void beforeRecord() {
        beforeRecord.set();
        task.outbox.hold();
    }

    /** Hands on what was held back, or sends it as a dead letter. */
    void release(Released what, Runnable handOn) {
        task.releases++;
        StepFailure failure = hold.takeVerdictOn(what);
        if (failure == null) {
            failure = attempt(what, handOn);
        }
        if (failure != null) {
            task.handlers.deadLetter(what, failure.nodeName(), failure.exception());
            task.tally.countDropped(DropReason.DEAD_LETTERED);
        }
    }

    /** Returns only if the task can go on as it is, and says whether the record was skipped. */
    boolean recordFailed(StepFailure failure, boolean delivered) {
        boolean clean = !delivered || beforeRecord.restore();
        task.outbox.discard();
        InputQueue input = inputs.stream()
                .filter(queue ->
                        queue.partition().equals(failure.partition()) && queue.nextOffset() == failure.offset())
                .findFirst()
                .orElse(null);
        if (!clean || input == null) {
            throw otherFailed(failure);
        }
        if (hold.deadLetters()) {
            skip(input, failure);
        } else {
            hold.blame(failure, task.taskId(), task.nowMs);
        }
        return hold.deadLetters();
    }

    Rewind otherFailed(StepFailure failure) {
        hold.awaitExpiry(failure.partition() == null ? expiringTo() : -1);
        hold.blame(failure, task.taskId(), task.nowMs);
        return rewind();
    }

    /** An update that waited for the commit stands for many records or expired keys, any of which may be at fault. */
    Rewind emitFailed(StepFailure failure) {
        if (isCareful() || (failure.partition() == null && expiringTo() < 0)) {
            return otherFailed(failure.withoutRecord());
        }
        hold.awaitExpiry(expiringTo());
        hold.search(inputs.stream().collect(Collectors.toMap(InputQueue::partition, InputQueue::nextOffset)));
        return rewind();
    }

    void committed() {
        sentAtCommit = task.outbox.sent();
        hold.committed(inputs, task.nowMs, expiries == null ? -1 : expiries.committed());
    }

    /** Gives the failure if it has been undone, and its cause is to be a dead letter. */
    private @Nullable StepFailure attempt(Released what, Runnable handOn) {
        Savepoint before = new Savepoint(task, state);
        before.set();
        boolean outermost = task.outbox.hold();
        StepFailure undone = null;
        try {
            handOn.run();
        } catch (StepFailure e) {
            if (!hold.deadLetters() || !task.mayBeTheRecords(e.exception()) || !before.restore()) {
                throw e.over(what);
            }
            undone = e;
        }
        if (outermost) {
            task.outbox.release();
        }
        return undone;
    }

    private Turn atFailure(InputQueue input, boolean uncommitted) {
        StepFailure skipped = hold.toSkip();
        if (skipped != null) {
            skip(input, skipped);
            task.commitRequested = true;
            return Turn.SKIPPED;
        }
        if (uncommitted) {
            task.commitRequested = true;
            return Turn.WAIT;
        }
        if (!hold.isDue(task.nowMs)) {
            return Turn.WAIT;
        }
        // If the attempt fails, the task opens again from here.
        state.checkpoint();
        return Turn.PROCESS;
    }

    private void skip(InputQueue input, StepFailure failure) {
        input.skip(task.inFlight());
        task.handlers.deadLetter(failure.nodeName(), failure.exception());
        task.tally.countDropped(DropReason.DEAD_LETTERED);
    }

    private long expiringTo() {
        return expiries == null ? -1 : expiries.deletingTo();
    }

    private Rewind rewind() {
        return new Rewind(task.taskId(), task.outbox.sent() == sentAtCommit);
    }
}
