package dev.millrace.streams.errors;

import dev.millrace.streams.processor.TaskId;
import java.util.Set;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.jspecify.annotations.Nullable;

/** The state of some tasks cannot be trusted. The engine rebuilds such state by itself, so only programs throw this. */
public class TaskCorruptedException extends StreamsException {
    private final transient Set<TaskId> tasks;

    /** For these tasks. */
    public TaskCorruptedException(Set<TaskId> corruptedTasks) {
        this((Throwable) null, corruptedTasks);
    }

    /** For tasks whose changelog offset is gone. */
    public TaskCorruptedException(Set<TaskId> corruptedTasks, @Nullable InvalidOffsetException cause) {
        this(cause, corruptedTasks);
    }

    /** For tasks whose files cannot be read. */
    public TaskCorruptedException(Set<TaskId> corruptedTasks, @Nullable ProcessorStateException cause) {
        this(cause, corruptedTasks);
    }

    private TaskCorruptedException(@Nullable Throwable cause, Set<TaskId> tasks) {
        super("The state of the tasks " + tasks + " has to be rebuilt.", cause);
        this.tasks = Set.copyOf(tasks);
    }

    /** The tasks. */
    public Set<TaskId> corruptedTasks() {
        return tasks;
    }
}
