package dev.millrace.streams.internal.task;

import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.core.Released;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.status.TaskStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * What the error policy remembers about one task: the failure that it is stuck at, and when to try again. It outlives
 * the task's rewinds. The worker's thread owns it.
 */
public final class Hold {
    private static final long FIRST_WAIT_MS = 100;
    private static final long LONGEST_WAIT_MS = 10_000;

    private final boolean deadLetters;
    private final Consumer<StreamsException> log;

    private @Nullable StepFailure failure;

    /** Null if no record is to blame: a punctuator failed, or a processor's start. */
    private @Nullable TopicPartition partition;

    private long offset;
    private boolean skips;
    private int attempts;
    private long dueMs;

    /** Below these offsets tables emit after each record, to find the one whose update fails. */
    private Map<TopicPartition, Long> searchUntil = Map.of();

    /** A failure with no record may lie in any deletion of expired keys up to this stream time. */
    private long expiringTo = -1;

    /** The failures over things that were held back, which a replay is to give up when it comes to them. */
    private final List<StepFailure> condemned = new ArrayList<>();

    /** Those that it has given up since the last commit. */
    private final List<StepFailure> givenUp = new ArrayList<>();

    /** An operator's wish about the failure that the status showed. */
    public record Request(TaskStatus.Failure about, boolean skip) {}

    /** Each failure goes to the log once, however often it is tried. */
    public Hold(boolean deadLetters, Consumer<StreamsException> log) {
        this.deadLetters = deadLetters;
        this.log = log;
    }

    /** Null unless the task is waiting to try again. */
    public TaskStatus.@Nullable Failure status() {
        return failure == null || skips ? null : failure.toStatus();
    }

    public void grant(Request request) {
        if (failure != null && request.about().equals(status())) {
            dueMs = 0;
            decide(failure, request.skip());
        }
    }

    /** Whether the task must not run at all yet, since its failure has no record to wait at. */
    public boolean blocks(long nowMs) {
        return failure != null && partition == null && nowMs < dueMs;
    }

    boolean isClear() {
        return failure == null && searchUntil.isEmpty();
    }

    boolean deadLetters() {
        return deadLetters;
    }

    boolean isDue(long nowMs) {
        return nowMs >= dueMs;
    }

    /** The failure, if its record is to be skipped. */
    @Nullable
    StepFailure toSkip() {
        return skips && failure != null && failure.released() == null ? failure : null;
    }

    /** The failure for which this is to be given up, or null. Each answers once until the task opens again. */
    @Nullable
    StepFailure takeVerdictOn(Released what) {
        for (int i = 0; i < condemned.size(); i++) {
            if (what.isSameAs(condemned.get(i).released())) {
                givenUp.add(condemned.get(i));
                return condemned.remove(i);
            }
        }
        return null;
    }

    void reopened() {
        condemned.addAll(givenUp);
        givenUp.clear();
    }

    boolean isAt(InputQueue queue) {
        return failure != null && queue.partition().equals(partition) && queue.nextOffset() == offset;
    }

    boolean isPast(InputQueue queue) {
        return failure != null && queue.partition().equals(partition) && queue.nextOffset() > offset;
    }

    /** Whether the queue has been read up to the failure and so many offsets beyond, if only ahead of its turn. */
    boolean isReached(InputQueue queue, int beyond) {
        return failure != null && queue.partition().equals(partition) && queue.unreadOffset() >= offset + beyond;
    }

    void blame(StepFailure cause, TaskId task, long nowMs) {
        boolean again = failure != null
                && Objects.equals(partition, cause.partition())
                && offset == cause.offset()
                && (cause.released() == null
                        ? failure.released() == null
                        : cause.released().isSameAs(failure.released()));
        attempts = again ? attempts + 1 : 0;
        failure = cause;
        partition = cause.partition();
        offset = cause.offset();

        dueMs = nowMs + Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS << Math.min(attempts, 10));
        decide(cause, deadLetters);
        if (!again && !skips) {
            log.accept(cause.toException(task));
        }
    }

    void search(Map<TopicPartition, Long> until) {
        searchUntil = new HashMap<>(until);
    }

    void awaitExpiry(long streamTime) {
        expiringTo = streamTime;
    }

    /** Only a commit puts a failure behind the task, since a rewind could otherwise meet it again. */
    void committed(List<InputQueue> inputs, long nowMs, long expiredTo) {
        givenUp.clear();
        if (isClear()) {
            return;
        }
        boolean expired = expiredTo >= expiringTo;
        if (partition == null ? isDue(nowMs) && expired : inputs.stream().anyMatch(this::isPast)) {
            failure = null;
            // A replay need not release the same things. Only a punctuator can still be on its way to them.
            condemned.removeIf(verdict -> verdict.partition() != null);
        }
        if (expired
                && inputs.stream()
                        .allMatch(input -> input.nextOffset() >= searchUntil.getOrDefault(input.partition(), 0L))) {
            searchUntil = Map.of();
        }
    }

    private void decide(StepFailure cause, boolean giveUp) {
        skips = giveUp && (partition != null || cause.released() != null);
        if (skips && cause.released() != null) {
            condemned.add(cause);
            dueMs = 0;
        }
    }
}
