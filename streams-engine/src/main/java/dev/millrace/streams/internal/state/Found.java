package dev.millrace.streams.internal.state;

/** One window or session of a key. A session's timestamp is its end. */
public record Found<V>(long start, long end, V value, long timestamp) {}
