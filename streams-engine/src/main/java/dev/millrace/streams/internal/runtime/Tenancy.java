package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.internal.plan.Subtopology;
import dev.millrace.streams.internal.state.Changelog;
import dev.millrace.streams.internal.state.StoreSpec;
import dev.millrace.streams.internal.task.Surroundings;
import dev.millrace.streams.internal.task.Task;
import dev.millrace.streams.processor.TaskId;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** How a task, whether it runs or stands by, takes its directory and gives it back. */
final class Tenancy {
    private Tenancy() {}

    /** Null while another worker of the instance still has the directory. */
    static @Nullable Task open(TaskId id, Subtopology subtopology, Surroundings surroundings, Shared shared) {
        Path directory = shared.directory().claim(id);
        if (directory == null) {
            return null;
        }
        try {
            if (subtopology.stores().stream().anyMatch(StoreSpec::isOnlyCopy)) {
                shared.directory().leftovers.keep(id);
            }
            return new Task(
                    id, subtopology, directory, surroundings, shared.time().milliseconds());
        } catch (RuntimeException e) {
            shared.directory().release(id);
            throw e;
        }
    }

    /**
     * Closes the task.
     *
     * @param save whether to write a checkpoint, for which nothing may be uncommitted
     */
    static void close(Task task, Subtopology subtopology, boolean save, Shared shared) {
        subtopology
                .stores()
                .forEach(store ->
                        shared.stores().withdrawStandby(store.name(), task.id().partition()));
        try {
            if (save) {
                long position = task.state().changelogs().stream()
                        .filter(Changelog::outlivesClose)
                        .mapToLong(Changelog::position)
                        .sum();
                task.close();
                shared.directory().leftovers.closed(task.id(), position);
            } else {
                task.abandon();
            }
        } finally {
            shared.directory().release(task.id());
        }
    }

    /** The sum of the changelog offsets that a task's stores reflect. Until it has resumed, its directory tells that. */
    static long positionOf(TaskId id, @Nullable Task resumed, Shared shared) {
        return resumed == null
                ? shared.directory().leftovers.positionOf(id)
                : resumed.state().changelogs().stream()
                        .mapToLong(Changelog::position)
                        .sum();
    }
}
