package dev.millrace.streams.internal.runtime;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions.GroupMembershipOperation;

/** An instance's worker threads, as they are added, removed and replaced. Any thread may call it. */
final class Crew {
    private final IntFunction<WorkerThread> factory;
    private final BooleanSupplier atWork;
    private final List<WorkerThread> threads = new CopyOnWriteArrayList<>();

    /** A thread's number is part of its static group id, so the lowest free one is always taken. */
    Crew(IntFunction<WorkerThread> factory, BooleanSupplier atWork) {
        this.factory = factory;
        this.atWork = atWork;
    }

    List<WorkerThread> all() {
        return threads;
    }

    /** Makes a thread, and leaves it to the caller to start it. */
    synchronized WorkerThread hire() {
        Set<Integer> taken = threads.stream().map(WorkerThread::number).collect(Collectors.toSet());
        WorkerThread thread = factory.apply(IntStream.iterate(1, number -> number + 1)
                .filter(number -> !taken.contains(number))
                .findFirst()
                .orElseThrow());
        threads.add(thread);
        return thread;
    }

    synchronized Optional<String> add() {
        if (!atWork.getAsBoolean()) {
            return Optional.empty();
        }
        WorkerThread thread = hire();
        thread.start();
        return Optional.of(thread.getName());
    }

    /** The thread has closed its worker, so its number is free. */
    synchronized void forget(WorkerThread thread) {
        threads.remove(thread);
    }

    /** Tells one thread to hand its tasks over, and gives it. That is the caller only if there is no other. */
    synchronized Optional<WorkerThread> dismiss() {
        Optional<WorkerThread> chosen = threads.stream()
                .filter(thread -> atWork.getAsBoolean() && !thread.isStopping())
                .max(Comparator.<WorkerThread, Boolean>comparing(thread -> thread != Thread.currentThread())
                        .thenComparing(WorkerThread::number));
        chosen.ifPresent(thread -> thread.requestStop(GroupMembershipOperation.LEAVE_GROUP));
        return chosen;
    }

    synchronized void stopAll(GroupMembershipOperation membership) {
        threads.stream().filter(thread -> !thread.isStopping()).forEach(thread -> thread.requestStop(membership));
    }
}
