package dev.millrace.streams.internal.dsl;

import dev.millrace.streams.kstream.GlobalKTable;
import org.jspecify.annotations.Nullable;

/** A global table, which is no more than its store. */
record DslGlobalTable<K extends @Nullable Object, V extends @Nullable Object>(
        String store, @Nullable String queryableStoreName) implements GlobalKTable<K, V> {}
