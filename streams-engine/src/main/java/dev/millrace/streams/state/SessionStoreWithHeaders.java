package dev.millrace.streams.state;

import dev.millrace.streams.processor.StateStore;
import org.jspecify.annotations.Nullable;

/** A session store that keeps headers with each aggregate. */
public interface SessionStoreWithHeaders<K extends @Nullable Object, AGG extends @Nullable Object> extends StateStore, SessionStore<K, AggregationWithHeaders<AGG>> {}
