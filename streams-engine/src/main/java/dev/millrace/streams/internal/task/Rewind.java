package dev.millrace.streams.internal.task;

import dev.millrace.streams.processor.TaskId;

/**
 * A failure has left writes in a task's stores, so the task has to be abandoned and opened again. Its {@link Hold}
 * knows what to do when the replay reaches the place.
 */
public final class Rewind extends RuntimeException {
    private final transient TaskId task;
    private final boolean alone;

    Rewind(TaskId task, boolean alone) {
        super("Task " + task + " goes back to its last commit.", null, false, false);
        this.task = task;
        this.alone = alone;
    }

    public TaskId task() {
        return task;
    }

    /** Whether the task has sent nothing since the last commit, so that the worker's transaction can go on. */
    public boolean isAlone() {
        return alone;
    }
}
