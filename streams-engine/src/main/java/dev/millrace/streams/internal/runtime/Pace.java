package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.internal.state.WorkerState;
import dev.millrace.streams.internal.task.Task;
import java.util.List;

/** When a worker commits: by its {@link Cadence}, and sooner if memory, a processor or the {@link Ration} asks. */
final class Pace {
    private static final long MAINTENANCE_MS = 1_000;

    private final Cadence cadence;
    private final Ration ration;
    private final WorkerState state;
    private final Intake intake;
    private long lastCommitMs;

    /** Whether anything has been polled or processed since the last commit. */
    boolean uncommitted;

    Pace(Cadence cadence, Ration ration, WorkerState state, Intake intake) {
        this.cadence = cadence;
        this.ration = ration;
        this.state = state;
        this.intake = intake;
    }

    /** With nothing uncommitted a commit is empty, and only serves for upkeep. */
    boolean isDue(List<Task> running, long nowMs) {
        long since = nowMs - lastCommitMs;
        if (ration.left() == 0 || running.stream().anyMatch(Task::commitRequested)) {
            return true;
        }
        if (!uncommitted) {
            return since >= MAINTENANCE_MS;
        }
        return since >= cadence.backlogMs()
                || state.wantsCommit()
                || (since >= cadence.caughtUpMs() && !intake.hasBacklog());
    }

    /** How long an idle worker may wait for input, of the time that it would like to, before a commit or a punctuator is due. */
    long limit(long waitMs, List<Task> running, long nowMs) {
        long wait = uncommitted ? Math.min(waitMs, Math.max(1, cadence.caughtUpMs() - (nowMs - lastCommitMs))) : waitMs;
        for (Task task : running) {
            wait = Math.min(wait, task.nextPunctuationMs() - nowMs);
        }
        return Math.max(0, wait);
    }

    /** A long commit must leave time for records, but a short one should not delay the next results. */
    void committed(long startMs, long endMs) {
        lastCommitMs = endMs - startMs > cadence.caughtUpMs() / 2 ? endMs : startMs;
    }
}
