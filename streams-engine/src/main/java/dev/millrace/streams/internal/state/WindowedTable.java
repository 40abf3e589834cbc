package dev.millrace.streams.internal.state;

import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.kstream.Windowed;
import org.apache.kafka.common.header.Headers;

/** What window and session stores have in common, as the DSL's operators use them. */
public interface WindowedTable<K, V> {
    /** Chooses the key for the next calls, so that it is serialized once for all its windows. */
    void select(K key, long timestamp, Headers headers);

    /** As {@link Table#emitTo}. */
    void emitTo(Step<Windowed<K>, Change<V>> downstream, boolean withOldValues);

    /**
     * Hands over the final results: the windows whose start, or sessions whose end, lies in {@code (after, upTo]}, by that
     * time and then by key bytes, with their stored timestamps and the headers given. It costs next to nothing when
     * there are none, so call it after every record: windows past the retention are found only until the next commit.
     * Each call's {@code after} must be the previous call's {@code upTo}.
     */
    void close(long after, long upTo, Headers headers, Step<Windowed<K>, V> downstream);

    /** The highest window start or session end that was written, or -1. It survives a restart. */
    long storeTime();
}
