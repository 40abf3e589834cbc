package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.internal.state.StoreFigures;
import dev.millrace.streams.internal.task.InputQueue;
import dev.millrace.streams.internal.task.Task;
import dev.millrace.streams.status.TaskStatus;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The metrics of one task and of its stores, which are brought up to date from their counters. */
final class TaskMeters implements AutoCloseable {
    private final Meters meters;
    private final LongConsumer processed;
    private final LongConsumer dropped;
    private final LongConsumer restored;
    private final LongConsumer enforced;
    private volatile long buffered;
    private volatile long remaining;
    private final Map<String, StoreMeters> stores = new HashMap<>();

    private static final class StoreMeters {
        final Meters meters;
        final LongConsumer gets;
        final LongConsumer puts;
        final LongConsumer scans;
        final @Nullable LongConsumer fetches;
        volatile long entries;

        StoreMeters(Meters meters, String scope) {
            this.meters = meters;
            this.gets = meters.total("get");
            this.puts = meters.total("put");
            this.scans = meters.total("range");
            this.fetches = scope.contains("window") || scope.contains("session") ? meters.total("fetch") : null;
            meters.gauge("estimate-num-keys", () -> entries);
        }
    }

    TaskMeters(Meters meters) {
        this.meters = meters;
        this.processed = meters.total("process");
        this.dropped = meters.total("dropped-records");
        this.restored = meters.total("restore");
        this.enforced = meters.total("enforced-processing");
        meters.gauge("active-buffer-count", () -> (double) buffered);
        meters.gauge("restore-remaining-records-total", () -> (double) remaining);
    }

    void update(Assigned assigned) {
        if (assigned.phase instanceof Assigned.Restoring restoring) {
            TaskStatus.Restore progress = Replay.progressOf(restoring.replays());
            restored.accept(progress.restored());
            remaining = progress.total() - progress.restored();
        } else if (assigned.phase instanceof Assigned.Running running) {
            Task task = running.task();
            remaining = 0;
            enforced.accept(task.enforced());
            buffered = task.inputs().stream().mapToLong(InputQueue::size).sum();
            processed.accept(assigned.tally.processed());
            dropped.accept(assigned.tally.dropped().values().stream()
                    .mapToLong(Long::longValue)
                    .sum());
            for (StoreFigures figures : task.state().figures()) {
                StoreMeters store = stores.computeIfAbsent(
                        figures.name(),
                        name -> new StoreMeters(
                                meters.within("stream-state-metrics", figures.metricsScope() + "-state-id", name),
                                figures.metricsScope()));
                store.gets.accept(figures.gets());
                store.puts.accept(figures.puts());
                store.scans.accept(figures.scans());
                if (store.fetches != null) {
                    store.fetches.accept(figures.gets() + figures.scans());
                }
                store.entries = figures.entries();
            }
        }
    }

    @Override
    public void close() {
        stores.values().forEach(store -> store.meters.close());
        meters.close();
    }
}
