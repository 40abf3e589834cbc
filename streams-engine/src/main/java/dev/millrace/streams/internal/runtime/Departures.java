package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.internal.plan.Subtopology;
import dev.millrace.streams.processor.TaskId;
import java.util.HashMap;
import java.util.Map;

/**
 * Tasks that a worker has closed. Until a round has ended and all workers run again, such a task may be on its way to
 * another of our workers, so queries must wait for it rather than find its keys absent. Any thread may call this.
 */
final class Departures {
    private final LocalStores stores;
    private final Map<TaskId, Subtopology> beforeRound = new HashMap<>();
    private final Map<TaskId, Subtopology> afterRound = new HashMap<>();

    Departures(LocalStores stores) {
        this.stores = stores;
    }

    synchronized void left(TaskId task, Subtopology subtopology) {
        beforeRound.put(task, subtopology);
    }

    synchronized void arrived(TaskId task) {
        beforeRound.remove(task);
        afterRound.remove(task);
    }

    synchronized void roundEnded() {
        afterRound.putAll(beforeRound);
        beforeRound.clear();
    }

    synchronized boolean isPending() {
        return !afterRound.isEmpty();
    }

    synchronized void allRun() {
        afterRound.forEach((task, subtopology) ->
                subtopology.stores().forEach(store -> stores.withdraw(store.name(), task.partition())));
        afterRound.clear();
    }
}
