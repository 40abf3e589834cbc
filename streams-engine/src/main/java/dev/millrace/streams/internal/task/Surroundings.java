package dev.millrace.streams.internal.task;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.StreamsMetrics;
import dev.millrace.streams.internal.state.WorkerState;
import dev.millrace.streams.processor.StateStore;
import java.util.Map;
import java.util.function.Supplier;

/**
 * What all tasks of one worker share.
 *
 * @param globals the instance's global stores, by name
 * @param callThreads makes the threads of each task that has a concurrent mapper
 */
public record Surroundings(
        StreamsConfig config,
        StreamsMetrics metrics,
        WorkerState state,
        Output output,
        Map<String, StateStore> globals,
        Supplier<CallThreads> callThreads) {
    public Surroundings(StreamsConfig config, StreamsMetrics metrics, WorkerState state, Output output) {
        this(config, metrics, state, output, Map.of());
    }

    public Surroundings(
            StreamsConfig config,
            StreamsMetrics metrics,
            WorkerState state,
            Output output,
            Map<String, StateStore> globals) {
        this(config, metrics, state, output, globals, CallThreads::real);
    }
}
