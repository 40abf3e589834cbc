package dev.millrace.streams.internal.state;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.tier.Disk;
import dev.millrace.streams.internal.tier.RocksDisk;
import java.nio.file.Path;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;

/** What the stores of one process share: the disk, the threads that write to it, and the heap budget. */
public final class StateResources {
    /** A small checkpoint mostly waits for the disk to sync, so few cores still get this many writers. */
    private static final int FEWEST_WRITERS = 8;

    /** RocksDB, and threads to write to it. */
    public static final StateResources REAL = new StateResources(
            (directory, config) ->
                    new RocksDisk(directory, config.getLong(StreamsConfig.STATE_NATIVE_MAX_BYTES_CONFIG)),
            writerThreads());

    final BiFunction<Path, StreamsConfig, Disk> disks;
    final Executor writers;

    /** How many share the heap budget. */
    final AtomicInteger workers = new AtomicInteger();

    /**
     * Stands for a process of its own.
     *
     * @param disks gives the disk of a task's directory, each time that the task opens
     * @param writers may put a job off for good, since a thread that has to wait for a write does it itself
     */
    public StateResources(Function<Path, Disk> disks, Executor writers) {
        this((directory, config) -> disks.apply(directory), writers);
    }

    private StateResources(BiFunction<Path, StreamsConfig, Disk> disks, Executor writers) {
        this.disks = disks;
        this.writers = writers;
    }

    private static Executor writerThreads() {
        int count = Math.max(FEWEST_WRITERS, Runtime.getRuntime().availableProcessors());
        ThreadPoolExecutor pool =
                new ThreadPoolExecutor(count, count, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> {
                    Thread thread = new Thread(work, "millrace-checkpoint");
                    thread.setDaemon(true);
                    return thread;
                });
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
