package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.internal.group.Roster;
import dev.millrace.streams.internal.task.CallThreads;
import dev.millrace.streams.internal.task.Hold;
import dev.millrace.streams.processor.StandbyUpdateListener;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.TaskId;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What callers ask of an instance's workers, and what the workers learn for the whole instance. Any thread may use it. */
final class Controls {
    volatile boolean paused;

    volatile Roster roster = Roster.EMPTY;

    volatile @Nullable StandbyUpdateListener standbyListener;

    /** Null until they are loaded. */
    volatile @Nullable Map<String, StateStore> globalStores;

    /** The simulator sets its own before any worker runs. */
    volatile Supplier<CallThreads> callThreads = CallThreads::real;

    /** For the workers that have these tasks to take. */
    final Map<TaskId, Hold.Request> requests = new ConcurrentHashMap<>();
}
