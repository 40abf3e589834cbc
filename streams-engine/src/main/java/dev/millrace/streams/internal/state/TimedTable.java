package dev.millrace.streams.internal.state;

import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.internal.core.Released;
import dev.millrace.streams.internal.core.Releaser;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.tier.Agenda;
import dev.millrace.streams.internal.tier.Cell;
import dev.millrace.streams.internal.tier.Cursor;
import dev.millrace.streams.internal.tier.Stored;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.processor.StateStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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
     * Hands over final results: the windows whose start, or sessions whose end, lies in {@code (after, upTo]}, by that
     * time, then by start and then by key bytes. It costs next to nothing when there are none, so call it after every
     * record: what is past the retention can be found only until the next commit. {@code after} must be no lower than the
     * last {@code upTo}.
     */
    @SuppressWarnings("unchecked")
    public final void close(
            long after, long upTo, Headers headers, Step<Windowed<K>, V> downstream, Releaser releaser) {
        Agenda unfinished = unfinished(after);
        for (byte[] next; (next = unfinished.first()) != null && Timeline.timeOfTurned(next) <= upTo; ) {
            unfinished.remove(next);
            Stored row = Timeline.timeOfTurned(next) > after ? read(timeline.cellOfTurned(next)) : null;
            if (row != null) {
                long timestamp = Math.max(0, timestampOf(row));
                releaser.release(
                        new Released(
                                contents.spec.name(),
                                onTopic(row.key()),
                                contents.coding.payload(row.value()),
                                timestamp,
                                InFlight.NO_HEADERS),
                        () -> downstream.accept(
                                (Windowed<K>) contents.key(row),
                                Nulls.allow((V) contents.coding.value(row.value())),
                                timestamp,
                                headers));
            }
        }
    }

    /** Whether a later {@link #close} from this time may find anything. */
    public final boolean hasUnclosed(long after) {
        byte[] last = unfinished(after).last();
        return last != null && Timeline.timeOfTurned(last) > after;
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
        return new Found<>(
                timeline.startOf(row.key()),
                timeline.endOf(row.key()),
                Nulls.allow((V) contents.coding.value(row.value())),
                timestampOf(row));
    }

    private long timestampOf(Stored row) {
        return timeline.hasEnds() ? timeline.endOf(row.key()) : contents.timestampShown(row.timestamp());
    }

    /** A window's key as the windowed serdes write it, which is without a sequence number. */
    private byte[] onTopic(byte[] key) {
        return timeline.hasEnds() ? key : Arrays.copyOf(key, key.length - Integer.BYTES);
    }

    private Agenda unfinished(long after) {
        Agenda keys = contents.unfinished;
        if (keys == null) {
            keys = contents.tier.agenda();
            try (Cursor rows =
                    contents.entries.ofKeys(null, null, Span.between(Math.max(0, after), Long.MAX_VALUE), false)) {
                while (rows.hasNext()) {
                    keys.add(timeline.timeFirst(rows.next().key()));
                }
            }
            contents.unfinished = keys;
        }
        return keys;
    }
}
