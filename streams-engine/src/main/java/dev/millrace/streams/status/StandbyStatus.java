package dev.millrace.streams.status;

import dev.millrace.streams.processor.TaskId;
import org.jspecify.annotations.Nullable;

/**
 * A copy of a task's stores that follows their changelogs.
 *
 * @param warmUp whether the task moves here once the copy has caught up
 * @param lag how many changelog offsets it is behind; null until that is known
 */
public record StandbyStatus(
        TaskId id, String thread, boolean warmUp, @Nullable Long lag) {}
