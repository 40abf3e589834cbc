package dev.millrace.streams.internal.task;

import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.processor.TaskId;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Counts the records that one task processes and leaves out, and logs the first of each kind that it leaves out. It
 * outlives the task's rollbacks: no count ever falls, and a record that is replayed counts once.
 */
@SuppressWarnings("EnumOrdinal") // Counters on the hot path, which never leave this class.
public final class Tally {
    private static final Logger LOG = LoggerFactory.getLogger(Tally.class);
    private static final int PROCESSED = DropReason.values().length;

    private final TaskId task;
    private final long[] counts = new long[PROCESSED + 1];
    private final long[] committed = new long[PROCESSED + 1];

    /** The highest that each count has been before a rollback. */
    private final long[] reached = new long[PROCESSED + 1];

    public Tally(TaskId task) {
        this.task = task;
    }

    public long processed() {
        return shown(PROCESSED);
    }

    /** By reason, without those that are zero. */
    public Map<String, Long> dropped() {
        Map<String, Long> result = new TreeMap<>();
        for (DropReason reason : DropReason.values()) {
            if (shown(reason.ordinal()) > 0) {
                result.put(nameOf(reason), shown(reason.ordinal()));
            }
        }
        return result;
    }

    void countProcessed(int records) {
        counts[PROCESSED] += records;
    }

    void countDropped(DropReason reason) {
        if (counts[reason.ordinal()]++ == 0 && reached[reason.ordinal()] == 0) {
            LOG.warn("Task {} dropped a record as {}. Further ones are counted in its status.", task, nameOf(reason));
        }
    }

    void committed() {
        System.arraycopy(counts, 0, committed, 0, counts.length);
    }

    void rollBack() {
        for (int i = 0; i < counts.length; i++) {
            reached[i] = shown(i);
            counts[i] = committed[i];
        }
    }

    private long shown(int index) {
        return Math.max(counts[index], reached[index]);
    }

    private static String nameOf(DropReason reason) {
        return reason.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
