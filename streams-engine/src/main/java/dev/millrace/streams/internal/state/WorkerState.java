package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.tier.Usage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** The state of all tasks of one worker, which has an equal share of the process's heap budget. */
public final class WorkerState implements AutoCloseable {
    static final Executor CHECKPOINT_WRITERS = writers();

    private static final AtomicInteger WORKERS = new AtomicInteger();

    private final long budget;
    private final Usage usage = new Usage(null);
    private final List<TaskState> tasks = new ArrayList<>();
    private boolean closed;

    public WorkerState(StreamsConfig config) {
        this.budget = requireNonNullElse(
                config.getLong(StreamsConfig.STATE_HEAP_MAX_BYTES_CONFIG),
                Runtime.getRuntime().maxMemory() / 4);
        WORKERS.incrementAndGet();
    }

    public TaskState open(List<StoreSpec> stores, StateHost host) {
        TaskState task = new TaskState(stores, host, this, new Usage(usage));
        tasks.add(task);
        return task;
    }

    /** Whether the stores are over the share. Only what is committed can be moved to disk. */
    public boolean wantsCommit() {
        return usage.bytes() > share();
    }

    /** Whether they are so far over it that input has to wait for the commit. */
    public boolean isExhausted() {
        return usage.bytes() - share() > share() / 4;
    }

    /** Called after each commit, and now and then when idle. */
    public void maintain(long nowMs) {
        relieve();
        tasks.forEach(task -> task.maintain(nowMs));
    }

    /** If the stores are over the share, evicts the largest tasks until there is room for a while. */
    public void relieve() {
        if (!wantsCommit()) {
            return;
        }
        List<TaskState> chosen = new ArrayList<>();
        long left = usage.bytes();
        for (TaskState task : tasks.stream()
                .sorted(Comparator.comparingLong(TaskState::bytes).reversed())
                .toList()) {
            if (left > share() / 4 * 3 && !task.hasUncommittedWrites()) {
                chosen.add(task);
                left -= task.bytes() / 3 * 2;
            }
        }
        chosen.forEach(TaskState::evict);
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            WORKERS.decrementAndGet();
        }
    }

    long share() {
        return budget / Math.max(1, WORKERS.get());
    }

    void closed(TaskState task) {
        tasks.remove(task);
    }

    private static Executor writers() {
        int cores = Runtime.getRuntime().availableProcessors();
        ThreadPoolExecutor pool =
                new ThreadPoolExecutor(cores, cores, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> {
                    Thread thread = new Thread(work, "millrace-checkpoint");
                    thread.setDaemon(true);
                    return thread;
                });
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
