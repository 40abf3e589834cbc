package dev.millrace.streams.state;

import dev.millrace.streams.processor.StateStore;

/** A session store that keeps headers with each aggregate. */
public interface SessionStoreWithHeaders<K, AGG> extends StateStore, SessionStore<K, AggregationWithHeaders<AGG>> {}
