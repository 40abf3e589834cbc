package dev.millrace.streams.internal.task;

import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Released;
import dev.millrace.streams.internal.plan.Node;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.status.TaskStatus;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Carries an exception from the node that raised it, past the nodes above, to the task. */
final class StepFailure extends RuntimeException {
    private final transient Node node;
    private final Exception exception;
    private final @Nullable TopicPartition partition;
    private final long offset;
    private boolean undecided;
    private transient @Nullable Released released;

    private StepFailure(String what, Node node, Exception exception, @Nullable TopicPartition partition, long offset) {
        super(what, exception, false, false);
        this.node = node;
        this.exception = exception;
        this.partition = partition;
        this.offset = offset;
    }

    /** Blames the node, unless the exception comes from a node below it. */
    static StepFailure in(Node node, Exception exception, InFlight record) {
        return exception instanceof StepFailure below
                ? below
                : new StepFailure(explain(exception), node, exception, record.partition, record.offset);
    }

    /** As {@link #in}, for a step that was handed a key and a value, whose types explain a failed cast. */
    static StepFailure in(
            Node node,
            Exception exception,
            InFlight record,
            @Nullable Object key,
            @Nullable Object value,
            String serdes) {
        if (!(exception instanceof ClassCastException)) {
            return in(node, exception, record);
        }
        String what = "It was given a key of type %s and a value of type %s, but %s. %s"
                .formatted(typeOf(key), typeOf(value), exception.getMessage(), serdes);
        StepFailure failure = new StepFailure(what, node, exception, record.partition, record.offset);
        failure.undecided = true;
        return failure;
    }

    /** Whether the exception comes from below and is past the handlers. A failed cast is put to them one node up. */
    static boolean isDecided(Exception exception) {
        return exception instanceof StepFailure below && !below.undecided;
    }

    /** What a handler is shown. */
    Exception exception() {
        return exception;
    }

    @Nullable
    TopicPartition partition() {
        return partition;
    }

    long offset() {
        return offset;
    }

    String nodeName() {
        return node.name();
    }

    /** What is at fault, if that is something which was held back. The record is then only where the task waits. */
    @Nullable
    Released released() {
        return released;
    }

    /** Blames what was held back, unless something below it has the blame. */
    StepFailure over(Released what) {
        released = released == null ? what : released;
        return this;
    }

    StepFailure at(@Nullable TopicPartition input, long inputOffset) {
        StepFailure moved = new StepFailure(String.valueOf(getMessage()), node, exception, input, inputOffset);
        moved.released = released;
        return moved;
    }

    StepFailure withoutRecord() {
        return at(null, -1);
    }

    /** What throws it later. */
    Runnable thrower() {
        return () -> {
            throw this;
        };
    }

    StepFailure decided() {
        undecided = false;
        return this;
    }

    static StepFailure reading(Node.Source source, String what, Exception exception, TopicPartition from, long offset) {
        return new StepFailure(what, source, exception, from, offset);
    }

    /** What the user sees. Its message never quotes a foreign exception's, which may hold the record. */
    StreamsException toException(TaskId task) {
        String where = partition == null
                ? ""
                : " at topic \"%s\", partition %d, offset %d"
                        .formatted(partition.topic(), partition.partition(), offset);
        String over = released == null
                ? ""
                : ", over something earlier that the store \"%s\" had held back".formatted(released.store());
        return new StreamsException(
                "%s (%s) failed in task %s%s%s. %s"
                        .formatted(node.name(), node.origin(), task, where, over, getMessage()),
                exception,
                task);
    }

    TaskStatus.Failure toStatus() {
        String type = exception.getClass().getName();
        String source = node.origin().toString();
        return partition == null
                ? new TaskStatus.Failure(type, source, null, null, null)
                : new TaskStatus.Failure(type, source, partition.topic(), partition.partition(), offset);
    }

    static String explain(Exception exception) {
        StackTraceElement[] trace = exception.getStackTrace();
        boolean ours = exception instanceof StreamsException
                && trace.length > 0
                && trace[0].getClassName().startsWith("dev.millrace.streams.");
        return ours
                ? String.valueOf(exception.getMessage())
                : "It threw " + exception.getClass().getName() + ".";
    }

    private static String typeOf(@Nullable Object keyOrValue) {
        return keyOrValue == null ? "null" : keyOrValue.getClass().getName();
    }
}
