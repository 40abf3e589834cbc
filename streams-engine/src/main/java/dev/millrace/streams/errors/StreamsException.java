package dev.millrace.streams.errors;

import dev.millrace.streams.processor.TaskId;
import java.util.Optional;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** The parent of every exception of the engine. */
public class StreamsException extends KafkaException {
    private transient @Nullable TaskId taskId;

    /** With a message. */
    public StreamsException(String message) {
        super(message);
    }

    /** With a message and the task that failed. */
    public StreamsException(String message, @Nullable TaskId taskId) {
        this(message, null, taskId);
    }

    /** With a message and a cause. */
    public StreamsException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** With a message, a cause and the task that failed. */
    public StreamsException(String message, @Nullable Throwable cause, @Nullable TaskId taskId) {
        super(message, cause);
        this.taskId = taskId;
    }

    /** With a cause. */
    public StreamsException(Throwable cause) {
        super(cause);
    }

    /** With a cause and the task that failed. */
    public StreamsException(Throwable cause, @Nullable TaskId taskId) {
        super(cause);
        this.taskId = taskId;
    }

    /** The task that failed, if it was one task. */
    public Optional<TaskId> taskId() {
        return Optional.ofNullable(taskId);
    }

    /** Says which task failed. */
    public void setTaskId(@Nullable TaskId taskId) {
        this.taskId = taskId;
    }
}
