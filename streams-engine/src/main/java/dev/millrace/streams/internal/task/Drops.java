package dev.millrace.streams.internal.task;

import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.processor.TaskId;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts the records that one task leaves out, and logs the first of each kind. */
final class Drops {
    private static final Logger LOG = LoggerFactory.getLogger(Drops.class);

    private final TaskId task;
    private final long[] counts = new long[DropReason.values().length];

    Drops(TaskId task) {
        this.task = task;
    }

    @SuppressWarnings("EnumOrdinal") // A counter on the hot path, which never leaves this class.
    void count(DropReason reason) {
        if (counts[reason.ordinal()]++ == 0) {
            LOG.warn("Task {} dropped a record as {}. Further ones are counted in its status.", task, nameOf(reason));
        }
    }

    Map<String, Long> byReason() {
        Map<String, Long> result = new TreeMap<>();
        DropReason[] reasons = DropReason.values();
        for (int i = 0; i < reasons.length; i++) {
            if (counts[i] > 0) {
                result.put(nameOf(reasons[i]), counts[i]);
            }
        }
        return result;
    }

    private static String nameOf(DropReason reason) {
        return reason.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
