package dev.millrace.streams.state;

import java.time.Duration;

/** What the DSL asks of a window store. */
public record DslWindowParams(String name, Duration retentionPeriod, Duration windowSize, boolean retainDuplicates) {}
