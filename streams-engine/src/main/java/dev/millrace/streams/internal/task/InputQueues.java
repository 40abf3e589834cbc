package dev.millrace.streams.internal.task;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A task's inputs: which goes next, and the offsets of them all. */
final class InputQueues {
    final List<InputQueue> all = new ArrayList<>();

    /** How many records were taken while another input was empty. */
    long enforced;

    /** Since when there have been records that wait for another input, or -1. */
    long idleSinceMs = -1;

    private final long maxIdleMs;

    InputQueues(long maxIdleMs) {
        this.maxIdleMs = maxIdleMs;
    }

    /** The input to take the next record from, if it has one. */
    @Nullable
    InputQueue next(long nowMs) {
        return all.size() == 1 ? all.get(0) : oldest(nowMs);
    }

    /** Whether any has moved since the last commit. */
    boolean haveMoved() {
        for (InputQueue input : all) {
            if (input.nextOffset() != input.committedOffset()) {
                return true;
            }
        }
        return false;
    }

    /** Something of each input, by its partition and in their order. */
    <T> Map<TopicPartition, T> each(Function<InputQueue, T> part) {
        Map<TopicPartition, T> parts = new LinkedHashMap<>();
        all.forEach(input -> parts.put(input.partition(), part.apply(input)));
        return parts;
    }

    /** The input whose next record is the oldest; null if there is none, or if an older one may be on its way. */
    private @Nullable InputQueue oldest(long nowMs) {
        InputQueue oldest = null;
        long oldestTime = Long.MAX_VALUE;
        boolean wait = false;
        boolean anyEmpty = false;
        for (int i = 0; i < all.size(); i++) {
            InputQueue input = all.get(i);
            InputQueue.Head head = input.peek();
            if (head == null) {
                anyEmpty = true;
                wait |= maxIdleMs >= 0 && input.isWorthWaitingFor(maxIdleMs, nowMs);
            } else if (oldest == null || head.timestamp() < oldestTime) {
                oldest = input;
                oldestTime = head.timestamp();
            }
        }
        if (!wait || oldest == null) {
            enforced += anyEmpty && oldest != null ? 1 : 0;
            idleSinceMs = -1;
            return oldest;
        }
        idleSinceMs = idleSinceMs < 0 ? nowMs : idleSinceMs;
        return null;
    }
}
