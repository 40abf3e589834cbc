package dev.millrace.streams.internal.task;

import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Released;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One record's way through the {@link Stages}: what is left to do for it, in depth-first order. */
final class Passage {
    /** Both are null for what a punctuator or a cached table emits. */
    final @Nullable InputQueue input;

    final InputQueue.@Nullable Head head;

    /** The stream time that the stages ahead see. */
    final long streamTime;

    final long startNanos;
    final List<Caller.Call> calls = new ArrayList<>(1);

    /** Whether it has changed state ahead of the last stage, so that only a rewind can undo it. */
    boolean traced;

    /** Whether a part of it has been through the last stage, so that the rest must follow before any commit. */
    boolean torn;

    /** Whether it counts toward the {@link Depth}. */
    boolean counted;

    private List<Leg> legs = new ArrayList<>(1);

    /** The legs before this one wait for no call in the next stage. */
    private int ready;

    /** Work that was put off until a stage, with the record in hand and the release under way as they were then. */
    record Leg(
            int stage,
            Caller.@Nullable Call call,
            InFlight record,
            @Nullable Released releasing,
            Runnable work) {
        void run(TaskContext task) {
            task.inFlight().set(record);
            task.releasing = releasing;
            try {
                work.run();
            } catch (StepFailure e) {
                throw releasing == null ? e : e.over(releasing);
            } finally {
                task.releasing = null;
            }
        }
    }

    Passage(@Nullable InputQueue input, InputQueue.@Nullable Head head, long streamTime, long startNanos) {
        this.input = input;
        this.head = head;
        this.streamTime = streamTime;
        this.startNanos = startNanos;
    }

    List<Leg> legs() {
        return legs;
    }

    /** Gives the legs, and begins a new list. */
    List<Leg> takeLegs() {
        List<Leg> taken = legs;
        legs = new ArrayList<>(1);
        ready = 0;
        return taken;
    }

    /** Whether the calls whose results the stage takes are done. */
    boolean isReadyFor(int stage) {
        for (; ready < legs.size(); ready++) {
            Leg leg = legs.get(ready);
            if (leg.stage == stage && leg.call != null && !leg.call.isDone()) {
                return false;
            }
        }
        return true;
    }

    /** Whether nothing is left but a call that has failed, so that trying again needs no other step. */
    boolean canRepeat() {
        Caller.Call only = legs.size() == 1 ? legs.get(0).call : null;
        return only != null && only.canRepeat();
    }

    void repeat() {
        calls.stream().filter(Caller.Call::canRepeat).forEach(Caller.Call::repeat);
        ready = 0;
    }

    void retireTakenCalls() {
        calls.stream().filter(Caller.Call::isTaken).forEach(Caller.Call::retire);
        calls.removeIf(Caller.Call::isTaken);
    }

    /** From the last, so that no call which is cancelled lets a later one start. */
    void retireCalls() {
        for (int i = calls.size() - 1; i >= 0; i--) {
            calls.remove(i).retire();
        }
    }
}
