package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.tier.Cell;
import dev.millrace.streams.internal.tier.Cursor;
import dev.millrace.streams.internal.tier.Stored;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.processor.StateStore;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** What window and session stores have in common, as the DSL's operators use them. */
public abstract class TimedTable<K, V> {
    final Contents contents;
    final Timeline timeline;

    TimedTable(StateStore store) {
        this.contents = Views.contentsOf(store);
        this.timeline = contents.timeline();
    }

    /** Serializes a key once, for all calls that one record makes. */
    public final byte[] serialize(K key) {
        return contents.coding.keyBytes(key);
    }

    /**
     * Hands over final results: the windows whose start, or sessions whose end, lies in {@code (after, upTo]}, by that time
     * and then by key bytes. It costs next to nothing when there are none, so call it after every record: what is past
     * the retention can be found only until the next commit. {@code after} must be no lower than the last {@code upTo}.
     */
    @SuppressWarnings("unchecked")
    public final void close(long after, long upTo, Headers headers, Step<Windowed<K>, V> downstream) {
        NavigableSet<byte[]> unfinished = unfinished(after);
        while (!unfinished.isEmpty() && timeline.timeOf(unfinished.first()) <= upTo) {
            Cell cell = timeline.cellOf(requireNonNull(unfinished.pollFirst()));
            Stored row = timeline.timeOf(cell.keyBytes()) > after ? read(cell) : null;
            if (row != null) {
                Found<V> result = found(row);
                downstream.accept(
                        (Windowed<K>) contents.key(row), result.value(), Math.max(0, result.timestamp()), headers);
            }
        }
    }

    final @Nullable Found<V> lookUp(byte[] key, long time, long tiebreak, long oldest) {
        Stored row = time < oldest ? null : read(timeline.cellOf(key, time, tiebreak));
        return row == null ? null : found(row);
    }

    final List<Found<V>> list(byte[] key, Span span) {
        contents.scans++;
        List<Stored> rows = contents.entries.listOfKey(key, span);
        if (rows.isEmpty()) {
            return List.of();
        }
        List<Found<V>> found = new ArrayList<>(rows.size());
        for (Stored row : rows) {
            found.add(found(row));
        }
        return found;
    }

    private @Nullable Stored read(Cell cell) {
        contents.read(contents.entries, cell);
        return cell.valueBytes() == null ? null : new Stored(cell.keyBytes(), cell.valueBytes(), cell.storedAt());
    }

    @SuppressWarnings("unchecked")
    private Found<V> found(Stored row) {
        long end = timeline.endOf(row.key());
        return new Found<>(
                timeline.startOf(row.key()),
                end,
                Nulls.allow((V) contents.coding.value(row.value())),
                timeline.hasEnds() ? end : contents.timestampShown(row.timestamp()));
    }

    private NavigableSet<byte[]> unfinished(long after) {
        NavigableSet<byte[]> keys = contents.unfinished;
        if (keys == null) {
            keys = new TreeSet<>(timeline::compareByTime);
            try (Cursor rows =
                    contents.entries.ofKeys(null, null, Span.between(Math.max(0, after), Long.MAX_VALUE), false)) {
                while (rows.hasNext()) {
                    keys.add(rows.next().key());
                }
            }
            contents.unfinished = keys;
        }
        return keys;
    }
}
