package dev.millrace.streams.internal.task;

import dev.millrace.streams.processor.Cancellable;
import dev.millrace.streams.processor.Punctuator;
import java.util.Comparator;
import java.util.PriorityQueue;

/** The punctuators of one task that follow one clock. */
final class Punctuations {
    private final PriorityQueue<Schedule> queue = new PriorityQueue<>(
            Comparator.<Schedule>comparingLong(schedule -> schedule.due).thenComparingLong(schedule -> schedule.order));
    private long nextDue = Long.MAX_VALUE;
    private long scheduled;

    private final class Schedule implements Cancellable {
        private final long order = scheduled++;
        private final long intervalMs;
        private final Punctuator punctuator;
        private long due;
        private volatile boolean cancelled;

        Schedule(long due, long intervalMs, Punctuator punctuator) {
            this.due = due;
            this.intervalMs = intervalMs;
            this.punctuator = punctuator;
        }

        @Override
        public void cancel() {
            cancelled = true;
        }
    }

    /** The first of {@code start}, {@code start + interval}, and so on, that is not before the given time. */
    static long firstPoint(long start, long intervalMs, long notBefore) {
        if (start >= notBefore) {
            return start;
        }
        long point = notBefore + Math.floorMod(start - notBefore, intervalMs);
        return point < notBefore ? Long.MAX_VALUE : point;
    }

    Cancellable add(long firstDue, long intervalMs, Punctuator punctuator) {
        Schedule schedule = new Schedule(firstDue, intervalMs, punctuator);
        queue.add(schedule);
        nextDue = Math.min(nextDue, firstDue);
        return schedule;
    }

    long nextDue() {
        return nextDue;
    }

    /** Runs each punctuator that is due, once however many periods it has missed. */
    void fire(long now) {
        while (!queue.isEmpty() && queue.element().due <= now) {
            Schedule schedule = queue.remove();
            if (!schedule.cancelled) {
                schedule.punctuator.punctuate(now);
            }
            if (!schedule.cancelled && now < Long.MAX_VALUE) {
                schedule.due = firstPoint(schedule.due, schedule.intervalMs, now + 1);
                queue.add(schedule);
            }
        }
        nextDue = queue.isEmpty() ? Long.MAX_VALUE : queue.element().due;
    }
}
