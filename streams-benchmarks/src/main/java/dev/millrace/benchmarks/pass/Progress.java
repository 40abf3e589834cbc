package dev.millrace.benchmarks.pass;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the records that reach a program's last sub-topology. The engine's threads write it; the timer waits on it. */
public final class Progress {
    private static final long STALL_MS = 60_000;

    private final long goal;
    private final AtomicLong count = new AtomicLong();
    private final CompletableFuture<Boolean> end = new CompletableFuture<>();
    private final Map<String, Double> notes = new ConcurrentHashMap<>();
    private volatile long firstNanos;
    private volatile long workNanos;

    Progress(long goal) {
        this.goal = goal;
    }

    /** Notes one more record. */
    public void tick() {
        long ticks = count.incrementAndGet();
        if (ticks == 1) {
            firstNanos = System.nanoTime();
        }
        if (ticks == goal) {
            workNanos = System.nanoTime() - firstNanos;
            end.complete(true);
        }
    }

    /** Adds to a figure of the pass. */
    public void note(String name, double value) {
        notes.merge(name, value, Double::sum);
    }

    Map<String, Double> notes() {
        return notes;
    }

    boolean hasBegun() {
        return count.get() > 0;
    }

    /** Fails the pass. */
    public void fail(Throwable cause) {
        end.completeExceptionally(cause);
    }

    /** Returns the time from the first tick to the last, or 0 before the last. */
    long workNanos() {
        return workNanos;
    }

    /** Waits for the stopwatch to start, or for the pass to fail. */
    void awaitStart(Stopwatch stopwatch) throws InterruptedException, ExecutionException, TimeoutException {
        CompletableFuture.anyOf(stopwatch.started(), end).get(STALL_MS, TimeUnit.MILLISECONDS);
    }

    /** Waits for the last record, or for the limit. */
    void awaitEnd(long limitMs) throws InterruptedException, ExecutionException {
        for (long leftMs = limitMs; leftMs > 0; leftMs -= STALL_MS) {
            long before = count.get();
            try {
                end.get(Math.min(leftMs, STALL_MS), TimeUnit.MILLISECONDS);
                return;
            } catch (TimeoutException e) {
                if (leftMs >= STALL_MS && count.get() == before) {
                    throw new IllegalStateException("The engine stalled at record " + before + " of " + goal, e);
                }
            }
        }
    }
}
