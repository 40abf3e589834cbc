package dev.millrace.streams.internal.runtime;

import java.util.List;
import org.apache.kafka.clients.consumer.CloseOptions.GroupMembershipOperation;

/** Stops an instance's threads from outside them, so that a blocked one cannot hold a caller past its deadline. */
final class Closer extends Thread {
    private static final long PATIENCE_MS = 2_000;
    private static final long LOOK_MS = 50;

    private final Crew crew;
    private final Shared shared;
    private final List<Thread> others;
    private final GroupMembershipOperation membership;
    private final Runnable stopOthers;
    private final Runnable finish;

    /** The others are the supervisor's thread and that of the global stores, which the workers need to the last. */
    Closer(
            String name,
            Crew crew,
            Shared shared,
            List<Thread> others,
            Runnable stopOthers,
            GroupMembershipOperation membership,
            Runnable finish) {
        super(name);
        this.crew = crew;
        this.shared = shared;
        this.others = others;
        this.stopOthers = stopOthers;
        this.membership = membership;
        this.finish = finish;
    }

    @Override
    public void run() {
        try {
            crew.stopAll(membership);
            long patienceEndsMs = shared.time().milliseconds() + PATIENCE_MS;
            for (WorkerThread thread : crew.all()) {
                awaitWorker(thread, patienceEndsMs);
            }
            stopOthers.run();
            shared.brokers().close();
            for (Thread other : others) {
                other.join(2 * PATIENCE_MS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            finish.run();
        }
    }

    /** A thread in the user's handler has closed its worker, and may be waiting for us, as in {@code System.exit}. */
    private void awaitWorker(WorkerThread thread, long patienceEndsMs) throws InterruptedException {
        for (thread.join(LOOK_MS);
                thread.isAlive() && thread.phase() != WorkerThread.Phase.DEAD;
                thread.join(LOOK_MS)) {
            if (shared.supervisor().blocksSends() && shared.time().milliseconds() > patienceEndsMs) {
                thread.abandonSends();
            }
        }
    }
}
