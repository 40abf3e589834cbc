package dev.millrace.streams.internal.task;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.StreamsMetrics;
import dev.millrace.streams.internal.state.WorkerState;
import dev.millrace.streams.processor.StateStore;
import java.util.Map;

/**
 * What all tasks of one worker share.
 *
 * @param globals the instance's global stores, by name
 */
public record Surroundings(
        StreamsConfig config,
        StreamsMetrics metrics,
        WorkerState state,
        Output output,
        Map<String, StateStore> globals) {
    public Surroundings(StreamsConfig config, StreamsMetrics metrics, WorkerState state, Output output) {
        this(config, metrics, state, output, Map.of());
    }
}
