package dev.millrace.streams.internal.state;

import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.processor.StateStore;
import java.util.List;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * A session store as the DSL's operators use it. Unlike the store's users, it still sees a session that ends exactly one
 * retention before the newest, since a record may yet extend that one.
 */
public final class SessionTable<K, V> extends TimedTable<K, V> {
    private final Table<K, V> table;

    public SessionTable(StateStore store) {
        super(store);
        this.table = new Table<>(store);
    }

    /** As {@link Table#emitTo}. Each change is stamped with its session's end. */
    public void emitTo(Step<?, ? extends Change<?>> downstream, boolean withOldValues) {
        table.emitTo(downstream, withOldValues);
    }

    /** The key's session with exactly these bounds, or null. */
    public @Nullable Found<V> get(byte[] key, long start, long end) {
        return lookUp(key, end, start, timeline.oldestKept());
    }

    /** The key's sessions that end no earlier than the first time and start no later than the second, by end. */
    public List<Found<V>> find(byte[] key, long earliestEnd, long latestStart) {
        return list(key, Span.overlapping(Math.max(earliestEnd, timeline.oldestKept()), latestStart));
    }

    /**
     * Writes a session, or deletes it for null.
     *
     * @param oldValue what a store that is not cached emits as the old value
     * @param recordTimestamp what the changelog gets
     */
    public void set(
            K key,
            byte[] serialized,
            long start,
            long end,
            @Nullable V value,
            @Nullable V oldValue,
            long recordTimestamp,
            Headers headers) {
        timeline.admit(end);
        Table<K, V>.Row row = table.timedRow(key, serialized, end, start);
        row.assume(oldValue);
        row.write(value, recordTimestamp, end, headers);
    }
}
