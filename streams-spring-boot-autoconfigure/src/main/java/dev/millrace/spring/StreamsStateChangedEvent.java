package dev.millrace.spring;

import dev.millrace.streams.KafkaStreams.State;

/** Published when a topology changes state. Listeners run on one of the engine's threads, so they must be quick. */
public record StreamsStateChangedEvent(String topology, State newState, State oldState) {}
