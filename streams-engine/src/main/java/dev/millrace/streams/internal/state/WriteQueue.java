package dev.millrace.streams.internal.state;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One task's writes to disk, which run in order and in the background. After one has failed, the rest are dropped. */
final class WriteQueue {
    private final Executor writers;

    /** A write leaves when it is done. */
    private final Queue<Runnable> writes = new ConcurrentLinkedQueue<>();

    private volatile @Nullable Throwable failure;

    WriteQueue(Executor writers) {
        this.writers = writers;
    }

    void add(Runnable write) {
        writes.add(write);
        writers.execute(this::runNext);
    }

    boolean isIdle() {
        return writes.isEmpty();
    }

    boolean hasFailed() {
        return failure != null;
    }

    /** Does what is left on the calling thread, and gives the first failure, if any. */
    @Nullable
    Throwable finish() {
        while (!isIdle()) {
            runNext();
        }
        return failure;
    }

    private synchronized void runNext() {
        Runnable write = writes.peek();
        try {
            if (write != null && failure == null) {
                write.run();
            }
        } catch (RuntimeException | Error e) {
            failure = e;
        } finally {
            if (write != null) {
                writes.remove();
            }
        }
    }
}
