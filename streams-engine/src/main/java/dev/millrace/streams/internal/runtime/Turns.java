package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.internal.state.WorkerState;
import dev.millrace.streams.internal.task.Task;
import java.util.List;
import org.apache.kafka.common.utils.Time;

/**
 * Lets tasks take turns for a slice of time. The clock is read once a stride of records, and the stride shrinks to one
 * when records are slow, so a step that takes seconds still lets the worker poll and commit in time.
 */
final class Turns {
    private static final int MAX_STRIDE = 16;
    private static final int CAREFUL_COMMITS = 10;
    private static final long SLOW_STRIDE_MS = 10;
    private static final long SLICE_MS = 50;

    private final Time time;
    private final WorkerState state;
    private final Ration ration;
    private final WorkerMeters meters;
    private int stride = 1;
    private int first;
    private int carefulCommits;

    Turns(Time time, WorkerState state, Ration ration, WorkerMeters meters) {
        this.ration = ration;
        this.meters = meters;
        this.time = time;
        this.state = state;
    }

    /**
     * Says how many records were processed, punctuators run and expired keys deleted.
     *
     * @param canCommit whether to stop early for a commit that memory or a processor asks for
     */
    int run(List<Task> tasks, boolean canCommit) {
        long start = time.nanoseconds();
        int punctuated = 0;
        for (Task task : tasks) {
            task.setTime(time.milliseconds());
            punctuated += task.punctuate() ? 1 : 0;
        }
        meters.punctuations.record(start, punctuated, 0);
        start = time.nanoseconds();
        long before = processedBy(tasks);
        int work = process(tasks, canCommit);
        int processed = (int) (processedBy(tasks) - before);
        meters.processing.record(start, processed, processed);
        return punctuated + work;
    }

    /** A stride of slow records may be what cost the transaction, so the replay goes a record at a time. */
    void takeCare() {
        carefulCommits = CAREFUL_COMMITS;
        stride = 1;
    }

    void committed() {
        carefulCommits = Math.max(0, carefulCommits - 1);
    }

    private static long processedBy(List<Task> tasks) {
        long records = 0;
        for (Task task : tasks) {
            records += task.processed();
        }
        return records;
    }

    private int process(List<Task> tasks, boolean canCommit) {
        long now = time.milliseconds();
        long deadline = now + SLICE_MS;
        int work = 0;
        for (int turn = 0; turn < tasks.size(); turn++) {
            first = (first + 1) % tasks.size();
            Task task = tasks.get(first);
            task.setTime(now);

            for (boolean more = true; more; ) {
                int done = task.process(Math.min(stride, ration.left()));
                ration.take(done);
                if (done == 0) {
                    break;
                }
                work += done;
                more = done == stride;
                long before = now;
                now = time.milliseconds();
                task.setTime(now);
                stride = now - before >= SLOW_STRIDE_MS || carefulCommits > 0 ? 1 : Math.min(MAX_STRIDE, stride * 2);
                if (now >= deadline
                        || (canCommit ? state.wantsCommit() || task.commitRequested() : state.isExhausted())) {
                    return work;
                }
            }
        }
        return work;
    }
}
