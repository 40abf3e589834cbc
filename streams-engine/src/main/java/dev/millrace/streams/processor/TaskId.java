package dev.millrace.streams.processor;

import dev.millrace.streams.errors.TaskIdFormatException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names a task: a sub-topology on one partition, written as {@code 0_3}. */
public final class TaskId implements Comparable<TaskId> {
    private static final Pattern FORM = Pattern.compile("(\\d{1,9})_(\\d{1,9})");

    private final int subtopology;
    private final int partition;

    /** Names the task of this sub-topology and partition. */
    public TaskId(int subtopology, int partition) {
        this.subtopology = subtopology;
        this.partition = partition;
    }

    /**
     * Reads the written form.
     *
     * @throws TaskIdFormatException if the text is not of that form
     */
    public static TaskId parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw new TaskIdFormatException("\"" + text + "\" is not a task id, such as 0_3.");
        }
        return new TaskId(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
    }

    /** The sub-topology's number. */
    public int subtopology() {
        return subtopology;
    }

    /** The partition's number. */
    public int partition() {
        return partition;
    }

    @Override
    public int compareTo(TaskId other) {
        return subtopology != other.subtopology
                ? Integer.compare(subtopology, other.subtopology)
                : Integer.compare(partition, other.partition);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TaskId that && compareTo(that) == 0;
    }

    @Override
    public int hashCode() {
        return 31 * subtopology + partition;
    }

    @Override
    public String toString() {
        return subtopology + "_" + partition;
    }
}
