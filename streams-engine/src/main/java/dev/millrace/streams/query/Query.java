package dev.millrace.streams.query;

/** A question to a store, whose answer is an {@code R}. A store that users write may know questions of its own. */
public interface Query<R> {}
