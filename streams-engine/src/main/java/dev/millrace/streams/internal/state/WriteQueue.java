package dev.millrace.streams.internal.state;

import dev.millrace.streams.internal.tier.Usage;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One task's writes to disk, which run in order and in the background. After one has failed, the rest are dropped. */
final class WriteQueue {
    private final Executor writers;
    private final Usage copies;

    /** A write leaves when it is done. */
    private final Queue<Write> writes = new ConcurrentLinkedQueue<>();

    /** Whether a writer has the queue, so that no second one waits for it. */
    private final AtomicBoolean scheduled = new AtomicBoolean();

    private volatile @Nullable Throwable failure;

    /** Work for any thread, and the heap that it holds until it is done. */
    record Write(Runnable work, long bytes) {}

    WriteQueue(Executor writers, Usage copies) {
        this.copies = copies;
        this.writers = writers;
    }

    /** Null adds nothing. */
    void add(@Nullable Write write) {
        if (write != null) {
            copies.add(write.bytes());
            writes.add(write);
            if (scheduled.compareAndSet(false, true)) {
                writers.execute(this::runInBackground);
            }
        }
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

    /** One write a job, so that tasks take turns. */
    private void runInBackground() {
        runNext();
        scheduled.set(false);
        if (!isIdle() && scheduled.compareAndSet(false, true)) {
            writers.execute(this::runInBackground);
        }
    }

    private synchronized void runNext() {
        Write write = writes.peek();
        try {
            if (write != null && failure == null) {
                write.work().run();
            }
        } catch (RuntimeException | Error e) {
            failure = e;
        } finally {
            if (write != null) {
                copies.add(-write.bytes());
                writes.remove();
            }
        }
    }
}
