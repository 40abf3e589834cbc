package dev.millrace.streams.internal.task;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/** Virtual threads where the JDK has them, and else a pool that grows and shrinks with the calls. */
final class RealCallThreads implements CallThreads {
    private static final long PAUSE_NANOS = 1_000_000;
    private static final long CLOSE_SECONDS = 5;

    private final ExecutorService threads = executor();
    private volatile @Nullable Thread waiter;

    @Override
    public void start(Runnable work) {
        threads.execute(work);
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public void pause() {
        waiter = Thread.currentThread();
        LockSupport.parkNanos(PAUSE_NANOS);
        waiter = null;
        if (Thread.interrupted()) {
            throw new InterruptException("The thread was interrupted while it waited for a call.");
        }
    }

    @Override
    public void wake() {
        LockSupport.unpark(waiter);
    }

    @Override
    public boolean close() {
        threads.shutdown();
        try {
            return threads.awaitTermination(CLOSE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return threads.isTerminated();
        }
    }

    private static ExecutorService executor() {
        try {
            return (ExecutorService)
                    Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        } catch (ReflectiveOperationException older) {
            return Executors.newCachedThreadPool(work -> {
                Thread thread = new Thread(work, "millrace-call");
                thread.setDaemon(true);
                return thread;
            });
        }
    }
}
