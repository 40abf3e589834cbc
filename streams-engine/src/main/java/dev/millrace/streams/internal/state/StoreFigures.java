package dev.millrace.streams.internal.state;

/**
 * What one partition of a store has done since it opened.
 *
 * @param entries an estimate once the store has left memory; -1 where the user supplies the store
 */
public record StoreFigures(String name, String metricsScope, long gets, long puts, long scans, long entries) {}
