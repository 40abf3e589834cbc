package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.internal.tier.RocksDisk;
import dev.millrace.streams.internal.tier.Usage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.config.ConfigException;

/** The state of all tasks of one worker, which has an equal share of the process's heap budget. */
public final class WorkerState implements AutoCloseable {
    /** About 300,000 small records, which a restart replays in under a second. */
    private static final long REPLAY_BYTES = 80 << 20;

    private static final long SMALLEST_ALLOWANCE = 64 << 10;

    final StateResources resources;

    /** The copies that checkpoints are writing. */
    final Usage copies = new Usage(null);

    private final long budget;
    private final Usage usage = new Usage(null);
    private final List<TaskState> tasks = new ArrayList<>();
    private boolean counted;

    public WorkerState(StreamsConfig config) {
        this(config, StateResources.REAL);
    }

    public WorkerState(StreamsConfig config, StateResources resources) {
        this(config, resources, true);
    }

    private WorkerState(StreamsConfig config, StateResources resources, boolean counted) {
        this.resources = resources;
        this.counted = counted;
        this.budget = requireNonNullElse(
                config.getLong(StreamsConfig.STATE_HEAP_MAX_BYTES_CONFIG),
                Runtime.getRuntime().maxMemory() / 4);
        resources.workers.addAndGet(counted ? 1 : 0);
    }

    /** The stores can reach one and a half times their budget. */
    public static void requireRoomFor(StreamsConfig config) {
        Long budget = config.getLong(StreamsConfig.STATE_HEAP_MAX_BYTES_CONFIG);
        long heap = Runtime.getRuntime().maxMemory();
        if (budget != null && budget > heap / 3 * 2) {
            throw new ConfigException(
                    StreamsConfig.STATE_HEAP_MAX_BYTES_CONFIG,
                    budget,
                    "It may be at most two thirds of the heap, which is %d bytes. Lower it, or raise -Xmx."
                            .formatted(heap));
        }
    }

    /** For a store outside any worker. It may never be closed, so it takes nothing from the others' shares. */
    static WorkerState apart(StreamsConfig config) {
        return new WorkerState(config, StateResources.REAL, false);
    }

    public TaskState open(List<StoreSpec> stores, StateHost host) {
        return open(host, task -> stores.forEach(task::add));
    }

    TaskState open(StateHost host, Consumer<TaskState> addStores) {
        TaskState task = new TaskState(host, this, new Usage(usage));
        try {
            addStores.accept(task);
            task.openDisk();
        } catch (RuntimeException e) {
            task.abandon();
            throw e;
        }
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
        long unsaved = 0;
        for (TaskState task : tasks) {
            task.maintain(nowMs);
            unsaved += task.unsavedBytes();
        }
        // A checkpoint walks all of a task's memory, so large stores take them less often.
        if (unsaved >= Math.max(REPLAY_BYTES, usage.bytes() / 2)) {
            for (TaskState task : tasks) {
                if (task.unsavedBytes() > 0) {
                    task.checkpoint();
                }
            }
        }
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
        chosen.forEach(TaskState::beginEviction);
        // The writers start with the first, so this thread helps from the other end.
        Collections.reverse(chosen);
        chosen.forEach(TaskState::finishWrites);
        chosen.forEach(TaskState::evict);
    }

    @Override
    public void close() {
        if (counted) {
            counted = false;
            resources.workers.decrementAndGet();
        }
    }

    /** The heap that the stores use now. Any thread may ask. */
    public long bytes() {
        return usage.bytes() + copies.bytes();
    }

    /** The memory that RocksDB uses in this process, outside the heap; zero until it is first needed. */
    public static long nativeBytes() {
        return RocksDisk.nativeBytes();
    }

    /** The budget for that; zero until RocksDB is first needed. */
    public static long nativeBudget() {
        return RocksDisk.nativeBudget();
    }

    public long share() {
        return budget / Math.max(1, resources.workers.get());
    }

    /** How much more a task may write before it spills. That is well past the point where the worker would commit. */
    long allowance() {
        long share = share();
        return Math.max(SMALLEST_ALLOWANCE, Durations.sum(share / 2, Math.max(0, share - usage.bytes())));
    }

    /** What each task may spend on remembering which keys are on disk. */
    long filterRoom() {
        return share() / 3 / Math.max(1, tasks.size());
    }

    boolean hasRoomToCopy(long bytes) {
        return bytes() + bytes - share() <= share() / 4;
    }

    void closed(TaskState task) {
        tasks.remove(task);
    }
}
