package dev.millrace.streams.internal.task;

import dev.millrace.streams.internal.core.Mark;
import dev.millrace.streams.internal.state.TaskState;
import java.util.List;

/** How a task stood before a piece of work, so that a failure which has left no lasting trace can be undone on the spot. */
final class Savepoint {
    private static final long[] NO_MARKS = {};

    private final TaskContext task;
    private final TaskState state;
    private long traces;
    private int held;
    private long[] marks = NO_MARKS;

    Savepoint(TaskContext task, TaskState state) {
        this.task = task;
        this.state = state;
    }

    void set() {
        traces = traces();
        held = task.outbox.held();
        List<Mark> all = task.allMarks;
        if (marks.length != all.size()) {
            marks = new long[all.size()];
        }
        for (int i = 0; i < marks.length; i++) {
            marks[i] = all.get(i).value;
        }
    }

    /** Takes back the sends that are held and the operators' clocks, if nothing else has happened, and says whether it did. */
    boolean restore() {
        if (state.hasUsersStores() || traces() != traces) {
            return false;
        }
        task.outbox.discardFrom(held);
        for (int i = 0; i < marks.length; i++) {
            task.allMarks.get(i).value = marks[i];
        }
        return true;
    }

    /** Whether nothing has been written or sent, and no operator's clock has moved. */
    boolean isUntouched() {
        for (int i = 0; i < marks.length; i++) {
            if (task.allMarks.get(i).value != marks[i]) {
                return false;
            }
        }
        return !state.hasUsersStores() && traces() == traces;
    }

    /** Grows with all that cannot be taken back. */
    private long traces() {
        return state.changes() + task.outbox.sent() + task.releases;
    }
}
