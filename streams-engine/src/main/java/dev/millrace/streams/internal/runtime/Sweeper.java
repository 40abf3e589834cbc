package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.internal.state.StoreSpec;
import dev.millrace.streams.processor.TaskId;

/** Deletes the directories of tasks that have long run elsewhere, unless a store in them has no other copy. */
final class Sweeper {
    private static final long LOOK_MS = 1_000;

    private final Plan plan;
    private final Leftovers leftovers;
    private final long delayMs;
    private long lookedMs;

    Sweeper(Plan plan, Shared shared) {
        this.plan = plan;
        this.leftovers = shared.directory().leftovers;
        this.delayMs = shared.config().getLong(StreamsConfig.STATE_CLEANUP_DELAY_MS_CONFIG);
    }

    /** The worker calls it only while all its tasks run, so that a slow start costs no state. */
    void sweep(Worker worker, long nowMs) {
        if (nowMs - lookedMs >= LOOK_MS && leftovers.areKeptBy(worker)) {
            lookedMs = nowMs;
            leftovers.deleteOne(nowMs, delayMs, this::isReplaceable);
        }
    }

    /** Nothing is known about a sub-topology that the program no longer has. */
    private boolean isReplaceable(TaskId task) {
        return task.subtopology() < plan.subtopologies().size()
                && plan.subtopologies().get(task.subtopology()).stores().stream()
                        .noneMatch(StoreSpec::isOnlyCopy);
    }
}
