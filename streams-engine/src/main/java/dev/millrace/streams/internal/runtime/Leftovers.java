package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.errors.ProcessorStateException;
import dev.millrace.streams.internal.group.Copy;
import dev.millrace.streams.processor.TaskId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The task directories that no worker has open: how fresh each is, and when it goes. A task that closes leaves its
 * position in a file, which only steers where tasks are placed. One worker at a time tells the group of them and deletes
 * old ones; any thread may call this.
 */
final class Leftovers {
    private static final Logger LOG = LoggerFactory.getLogger(Leftovers.class);

    /** That of a directory whose task did not close: better than none, and worse than any that is known. */
    private static final long UNKNOWN = 1;

    private static final String KEEP = "only-copy";
    private static final long LOOK_MS = 1_000;

    private final StateDirectory directory;
    private final Map<TaskId, Long> positions = new ConcurrentHashMap<>();
    private final Map<TaskId, Long> idleSinceMs = new ConcurrentHashMap<>();
    private final AtomicReference<@Nullable Object> keeper = new AtomicReference<>();
    private volatile long sweptMs;

    Leftovers(StateDirectory directory) {
        this.directory = directory;
    }

    /** The first worker to ask has the job until it resigns. */
    boolean areKeptBy(Object worker) {
        return keeper.compareAndSet(null, worker) || keeper.get() == worker;
    }

    void resign(Object worker) {
        keeper.compareAndSet(worker, null);
    }

    Map<TaskId, Copy> copies() {
        return directory.closedTasks().stream()
                .collect(Collectors.toMap(task -> task, task -> new Copy(Copy.Kind.ON_DISK, positionOf(task))));
    }

    /** As of when the task last closed. */
    long positionOf(TaskId task) {
        return positions.computeIfAbsent(task, key -> {
            try {
                return Math.max(UNKNOWN, Long.parseLong(Files.readString(fileOf(task))));
            } catch (IOException | NumberFormatException noneOrDamaged) {
                return Files.exists(directory.of(task)) ? UNKNOWN : 0;
            }
        });
    }

    void opened(TaskId task) {
        idleSinceMs.remove(task);
    }

    /** Keeps the directory for ever. A later version of the program may not know what is in it. */
    void keep(TaskId task) {
        try {
            Files.write(Files.createDirectories(directory.of(task)).resolve(KEEP), new byte[0]);
        } catch (IOException e) {
            throw new ProcessorStateException(
                    "Cannot write to %s. Check the disk's space and rights.".formatted(directory.of(task)), e);
        }
    }

    void closed(TaskId task, long position) {
        try {
            Files.writeString(fileOf(task), Long.toString(position));
        } catch (IOException e) {
            LOG.debug("Task {} has no directory, or no room in it.", task, e);
        }
    }

    /**
     * Deletes at most one directory that has been closed for so long, since running tasks wait meanwhile. A worker calls it
     * only while all its tasks run, so that a slow start costs no state.
     */
    void sweep(Object worker, long nowMs, long delayMs) {
        if (!areKeptBy(worker) || nowMs - sweptMs < LOOK_MS) {
            return;
        }
        sweptMs = nowMs;
        for (TaskId task : directory.closedTasks()) {
            if (nowMs - idleSinceMs.computeIfAbsent(task, key -> nowMs) >= delayMs
                    && !Files.exists(directory.of(task).resolve(KEEP))
                    && directory.claim(task) != null) {
                try {
                    directory.delete(task);
                    LOG.info(
                            "Deleted the local state of task {}, which has run elsewhere for {} s.",
                            task,
                            delayMs / 1_000);
                } catch (ProcessorStateException e) {
                    LOG.warn("{}", e.getMessage(), e);
                } finally {
                    directory.release(task);
                }
                return;
            }
        }
    }

    void changed(TaskId task) {
        positions.remove(task);
    }

    private Path fileOf(TaskId task) {
        return directory.of(task).resolve("position");
    }
}
