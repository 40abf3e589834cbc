package dev.millrace.streams.internal.task;

import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Released;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.operator.Concurrent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries {@linkplain Passage passages} through the stages ahead of the last, each stage in the order of the input. An
 * edge into a later stage does not call its child, but adds a leg to the passage in hand.
 */
final class Conveyor {
    private static final Logger LOG = LoggerFactory.getLogger(Conveyor.class);

    /** Room for records and legs that make no call, such as those that a filter drops. */
    private static final int SPARE = 2_000;

    /** With more legs than this on average, as below a {@code flatMap}, fewer passages may wait. */
    private static final int LEGS_EACH = 4;

    final Stages stages;
    final CallThreads threads;

    private final TaskContext task;
    private final int last;
    private final List<Lane> lanes;
    private final Savepoint beforeStage;
    private final Owner owner;

    private long most = SPARE;
    private boolean closed;

    /** The passage that runs a stage ahead now. It is in no lane. */
    private @Nullable Passage inHand;

    private int stageInHand;

    /** The last stage's stream time, while the task's is that of the passage in hand. */
    private long timeBehind;

    /** Whether a record is in the last stage. */
    boolean finishing;

    /** What the task does around a stage. */
    interface Owner {
        /** Deletes what has expired in the stage's stores by the stream time. */
        void before(int stage);

        void afterStageAhead();

        /** Takes a passage that is ready through the last stage, or does what has to come first. */
        void finish(Passage passage);
    }

    /** The passages that wait for one stage, and the mappers that it calls. */
    private static final class Lane {
        final Deque<Passage> waiting = new ArrayDeque<>();
        final List<Caller> callers = new ArrayList<>();

        /** One that failed here and may be tried again, so that the calls of those after it would come too soon. */
        @Nullable
        Passage stoppedBy;

        /** How many legs the waiting passages have. */
        long legs;

        void add(Passage passage) {
            waiting.add(passage);
            legs += passage.legs().size();
        }

        Passage remove() {
            Passage first = waiting.remove();
            legs -= first.legs().size();
            return first;
        }
    }

    /** Carries a failure out through the steps in hand, whose fault it is not, and past their handlers. */
    private static final class Unwind extends Error {
        private final RuntimeException failure;

        Unwind(RuntimeException failure) {
            super(null, failure, false, false);
            this.failure = failure;
        }
    }

    Conveyor(Stages stages, TaskContext task, Savepoint savepoint, Owner owner) {
        this.stages = stages;
        this.threads = task.newCallThreads();
        this.task = task;
        this.last = stages.last();
        this.lanes = Stream.generate(Lane::new).limit(last + 1).toList();
        this.beforeStage = savepoint;
        this.owner = owner;
    }

    /** The edge to a step of a later stage. */
    Step<Object, Object> edgeTo(int stage, Step<Object, Object> step) {
        return (key, value, timestamp, shared) -> {
            Headers headers = keep(shared);
            putOff(stage, null, () -> step.accept(key, value, timestamp, headers));
        };
    }

    /** The step of a concurrent mapper. The other one is given each call in place of its value, once that is done. */
    Step<Object, Object> calling(
            Concurrent<Object, Object, Object> mapper, int from, int to, Step<Object, Object> step) {
        Caller caller = new Caller(mapper, threads, task.config());
        lanes.get(from).callers.add(caller);
        most += mapper.maxInFlight();
        return (key, value, timestamp, shared) -> {
            if (closed) {
                return;
            }
            Caller.Call call = caller.submit(key, value);
            if (from < to) {
                Headers headers = keep(shared);
                putOff(to, call, () -> step.accept(key, call, timestamp, headers));
                return;
            }
            try {
                call.await();
                step.accept(key, call, timestamp, shared);
            } finally {
                call.retire();
            }
        };
    }

    /** Leaves the handling of a failure to the last stage if a record is ahead of its turn, and else does it now. */
    void handle(Runnable failure) {
        Passage passage = inHand;
        if (passage == null || (passage.input == null && stageInHand == 0)) {
            failure.run();
            return;
        }
        if (passage.input != null && task.recovery != null && task.recovery.triesAgain()) {
            lanes.get(stageInHand).stoppedBy = passage;
        }
        passage.legs().add(new Passage.Leg(last, null, task.inFlight().copy(), task.releasing, failure));
    }

    /** How many passages there may be, and how many legs one may have. */
    long most() {
        return most;
    }

    Stream<Caller> callers() {
        return lanes.stream().flatMap(lane -> lane.callers.stream());
    }

    int size() {
        int size = 0;
        for (Lane lane : lanes) {
            size += lane.waiting.size();
        }
        return size;
    }

    boolean hasRoomIn(int stage) {
        Lane lane = lanes.get(stage);
        for (Caller caller : lane.callers) {
            if (!caller.hasRoom()) {
                return false;
            }
        }
        return lane.stoppedBy == null && lanes.get(stage + 1).legs < LEGS_EACH * most;
    }

    /** Runs the first stage for a record. */
    void admit(Passage passage, Runnable entering) {
        passage.legs().add(new Passage.Leg(0, null, task.inFlight().copy(), null, entering));
        carry(passage, 0);
    }

    /** Runs one stage ahead for one passage, the latest stage first but none before the given one, if any is ready. */
    boolean advance(int from) {
        for (int stage = last - 1; stage >= from; stage--) {
            Deque<Passage> waiting = lanes.get(stage).waiting;
            if (!waiting.isEmpty() && hasRoomIn(stage) && waiting.element().isReadyFor(stage)) {
                carry(lanes.get(stage).remove(), stage);
                return true;
            }
        }
        return false;
    }

    /** The oldest passage, if it is ready for the last stage. It stays until it is {@linkplain #removeFirst removed}. */
    @Nullable
    Passage ready() {
        Passage first = lanes.get(last).waiting.peek();
        return first != null && first.isReadyFor(last) ? first : null;
    }

    boolean firstMadeNoCall() {
        Passage first = lanes.get(last).waiting.peek();
        return first != null && first.calls.isEmpty();
    }

    void removeFirst() {
        Passage first = lanes.get(last).remove();
        first.retireCalls();
        for (Lane lane : lanes) {
            lane.stoppedBy = first.equals(lane.stoppedBy) ? null : lane.stoppedBy;
        }
    }

    /** Finishes all passages that wait for this stage or a later one. */
    void drain(int from) {
        while (lanes.subList(from, last + 1).stream().anyMatch(lane -> !lane.waiting.isEmpty())) {
            Passage first = ready();
            if (first != null) {
                owner.finish(first);
            } else if (!advance(from)) {
                threads.pause();
            }
        }
    }

    /** Makes the failed calls again that wait for the last stage, since what failed them may be over. */
    void repeatFailed() {
        lanes.get(last).waiting.stream().filter(Passage::canRepeat).forEach(Passage::repeat);
    }

    /** Runs work that has no record, and takes what it emits to the end. */
    void aside(Runnable work) {
        try {
            work.run();
            settle();
        } catch (Unwind unwind) {
            throw unwind.failure;
        }
    }

    /** Takes what has been emitted with no record to the end, so that the next emitter comes after it. */
    void settle() {
        Passage loose = inHand;
        if (loose == null || loose.input != null || stageInHand > 0) {
            return;
        }
        inHand = null;
        if (finishing || size() > 0) {
            lanes.get(1).add(loose);
            return;
        }
        try {
            rush(loose, 1);
        } finally {
            loose.retireCalls();
        }
    }

    /** Finishes all that the stage in hand has passed on so far, if that keeps the order. */
    void catchUp() {
        Passage passage = inHand;
        if (passage != null && !finishing && (passage.input != null || stageInHand > 0 || size() == 0)) {
            overflow(passage);
        }
    }

    /** Drops all passages, the newest first, and cancels their calls. */
    void clear() {
        if (inHand != null) {
            inHand.retireCalls();
            inHand = null;
        }
        for (Lane lane : lanes) {
            lane.stoppedBy = null;
            lane.legs = 0;
            while (!lane.waiting.isEmpty()) {
                lane.waiting.removeLast().retireCalls();
            }
        }
    }

    void close() {
        boolean again = closed;
        closed = true;
        clear();
        if (!again && !threads.close()) {
            LOG.warn(
                    "A call of mapValuesConcurrently in task {} ignores its interrupt, and goes on without the task."
                            + " Give it a time-out of its own.",
                    task.taskId());
        }
    }

    private void putOff(int stage, Caller.@Nullable Call call, Runnable work) {
        if (closed) {
            return;
        }
        if (inHand == null) {
            inHand = new Passage(null, null, task.streamTime, 0);
            stageInHand = 0;
            timeBehind = task.streamTime;
        }
        Passage passage = inHand;
        passage.legs().add(new Passage.Leg(stage, call, task.inFlight().copy(), task.releasing, work));
        if (call != null) {
            passage.calls.add(call);
        }
        if (passage.legs().size() >= most) {
            catchUp();
        }
    }

    private void carry(Passage passage, int stage) {
        try {
            run(passage, stage);
        } catch (Unwind unwind) {
            if (!(unwind.failure instanceof StepFailure own)) {
                throw unwind.failure;
            }
            // The passages before it are gone, so the failure is dealt with next.
            passage.takeLegs();
            passage.legs().add(new Passage.Leg(last, null, task.inFlight().copy(), null, own.thrower()));
        } finally {
            lanes.get(stage + 1).add(passage);
        }
        if (passage.torn) {
            drain(stage + 1);
        }
    }

    private void run(Passage passage, int stage) {
        inHand = passage;
        stageInHand = stage;
        timeBehind = task.streamTime;
        task.streamTime = passage.streamTime;
        beforeStage.set();
        try {
            List<Passage.Leg> legs = passage.takeLegs();
            attempt(() -> owner.before(stage));
            for (Passage.Leg leg : legs) {
                if (leg.stage() == stage) {
                    attempt(() -> leg.run(task));
                } else {
                    passage.legs().add(leg);
                }
            }
            attempt(owner::afterStageAhead);
        } finally {
            passage.traced |= !beforeStage.isUntouched();
            task.streamTime = timeBehind;
            inHand = null;
        }
    }

    private void attempt(Runnable work) {
        try {
            work.run();
        } catch (StepFailure e) {
            handle(e.thrower());
        }
    }

    /** Bounds what one record or one emitter holds: the passages before it finish, and then its legs so far. */
    private void overflow(Passage passage) {
        int stage = stageInHand;
        int step = task.step;
        Released releasing = task.releasing;
        InFlight record = task.inFlight().copy();
        passage.traced = true;
        passage.torn = true;
        inHand = null;
        task.releasing = null;
        task.streamTime = timeBehind;
        try {
            drain(stage + 1);
            rush(passage, stage + 1);
        } catch (RuntimeException e) {
            throw new Unwind(e);
        } finally {
            timeBehind = task.streamTime;
            task.streamTime = passage.streamTime;
            task.inFlight().set(record);
            task.releasing = releasing;
            task.step = step;
            // No savepoint that was set before can be restored.
            task.releases++;
            stageInHand = stage;
            inHand = passage;
        }
    }

    /** Takes a passage's legs through all stages from this one, which nothing else waits for. */
    private void rush(Passage passage, int from) {
        for (int stage = from; stage <= last; stage++) {
            while (!passage.isReadyFor(stage)) {
                threads.pause();
            }
            if (stage < last) {
                run(passage, stage);
            }
        }
        task.streamTime = Math.max(task.streamTime, passage.streamTime);
        owner.before(last);
        passage.takeLegs().forEach(leg -> leg.run(task));
        passage.retireTakenCalls();
    }

    /** A processor may go on to change the headers that it has forwarded. */
    private static Headers keep(Headers shared) {
        return shared.iterator().hasNext() ? new RecordHeaders(shared) : InFlight.NO_HEADERS;
    }
}
