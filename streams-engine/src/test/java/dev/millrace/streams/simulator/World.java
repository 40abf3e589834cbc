package dev.millrace.streams.simulator;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.apache.kafka.common.utils.Time;

/**
 * The clock, the dice and the one thread of a run. Everything that happens is a job in time order. A call that would
 * block runs the jobs of its waiting time inside itself, so others can act while a worker is in the middle of a commit.
 */
final class World implements Time {
    static final long EPOCH_MS = 1_800_000_000_000L;

    /** How often each {@link Fault} has struck, and each {@link Event} has happened. */
    final Map<Enum<?>, Integer> counts = new HashMap<>();

    private final SplittableRandom dice;
    private final PriorityQueue<Job> jobs = new PriorityQueue<>();
    private final boolean tracing;
    private long now = EPOCH_MS;
    private long scheduled;

    /** The wait that the step under way has put off until its end; negative outside a step. */
    private long owedMs = -1;

    private AssertionError violation;

    private record Job(long atMs, long order, Runnable work) implements Comparable<Job> {
        @Override
        public int compareTo(Job other) {
            return atMs != other.atMs ? Long.compare(atMs, other.atMs) : Long.compare(order, other.order);
        }
    }

    World(long seed, boolean tracing) {
        this.dice = new SplittableRandom(seed);
        this.tracing = tracing;
    }

    @Override
    public long milliseconds() {
        return now;
    }

    @Override
    public long nanoseconds() {
        return (now - EPOCH_MS + 1) * 1_000_000;
    }

    /** Lets everybody else run for so long. */
    @Override
    public void sleep(long ms) {
        long until = now + ms;
        long owed = owedMs;
        try {
            while (violation == null && !jobs.isEmpty() && jobs.peek().atMs <= until) {
                Job job = jobs.remove();
                now = Math.max(now, job.atMs);
                owedMs = -1;
                job.work.run();
            }
        } catch (RuntimeException e) {
            // The engine, further up the stack, would take it for a client's.
            violate("The simulator failed", e);
        } finally {
            owedMs = owed;
        }
        if (violation != null) {
            throw violation;
        }
        now = Math.max(now, until);
    }

    /** As {@link #sleep}, but a step's last wait is put off until its end, which keeps the stack shallow. */
    void idle(long ms) {
        if (owedMs < 0) {
            sleep(ms);
        } else if (ms > 0) {
            sleep(owedMs);
            owedMs = ms;
        }
    }

    /** Runs a step, and says how long it still has to wait. */
    long step(LongSupplier step) {
        owedMs = 0;
        long pauseMs = step.getAsLong();
        return owedMs + pauseMs;
    }

    /** Moves the clock while nobody else runs. */
    void spend(long ms) {
        now += ms;
    }

    void after(long ms, Runnable work) {
        jobs.add(new Job(now + ms, scheduled++, work));
    }

    /** Ends the run at the next chance. It does not throw, since the engine could swallow that. */
    void violate(String what, Throwable cause) {
        if (violation == null) {
            violation = new AssertionError("At %d ms: %s".formatted(now - EPOCH_MS, what), cause);
            trace("VIOLATION", what);
        }
    }

    void violate(String what) {
        violate(what, null);
    }

    void count(Enum<?> faultOrEvent) {
        counts.merge(faultOrEvent, 1, Integer::sum);
    }

    void countIf(boolean happened, Event event) {
        if (happened) {
            count(event);
        }
    }

    void trace(Object... words) {
        if (tracing) {
            System.out.printf(
                    "%6d %s%n",
                    now - EPOCH_MS, Arrays.stream(words).map(String::valueOf).collect(Collectors.joining(" ")));
        }
    }

    /** Both bounds are included. */
    int between(int low, int high) {
        return dice.nextInt(low, high + 1);
    }

    boolean oneIn(int chances) {
        return dice.nextInt(chances) == 0;
    }

    <T> T pick(List<T> choices) {
        return choices.get(dice.nextInt(choices.size()));
    }

    long anyLong() {
        return dice.nextLong();
    }
}
