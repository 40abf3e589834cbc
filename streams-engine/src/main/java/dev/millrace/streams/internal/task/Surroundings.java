package dev.millrace.streams.internal.task;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.StreamsMetrics;
import dev.millrace.streams.internal.state.WorkerState;

/** What all tasks of one worker share. */
public record Surroundings(StreamsConfig config, StreamsMetrics metrics, WorkerState state, Output output) {}
