package dev.millrace.streams.state;

/** Walks one key's windows, each under its start time. */
public interface WindowStoreIterator<V> extends KeyValueIterator<Long, V> {}
