package dev.millrace.streams.internal.tier;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Lets a store with no changelog write to disk ahead of its commit. What each key held before goes to a second shelf
 * first, and is put back unless the commit succeeds. There, a value is a byte that says whether the key was present and
 * then what it held, and the note is the commit's number and then the store's earlier note.
 */
public record Undo(Shelf store, Shelf earlier) {
    private static final int BATCH_BYTES = 4 << 20;
    private static final int PAGE_ENTRIES = 1_024;
    private static final byte[] EMPTY = {};

    /** Puts the entries and the note into force, until {@link #resolve} hears that the commit has failed. */
    public void writeAhead(Frozen frozen, byte[] note, long commit) {
        byte[] own = earlier.checkpoint();
        if (own == null) {
            byte[] before = requireNonNullElse(store.checkpoint(), EMPTY);
            own = ByteBuffer.allocate(Long.BYTES + before.length)
                    .putLong(commit)
                    .put(before)
                    .array();
        }
        Batches batches = new Batches(earlier, own);
        // A store that had no note was empty, and is simply wiped again.
        if (own.length > Long.BYTES) {
            frozen.drain((segment, arena, entry) -> {
                byte[] key = arena.key(entry);
                if (earlier.get(segment, key) == null) {
                    batches.add(segment, wrapped(key, store.get(segment, key)));
                }
            });
        }
        batches.flush();
        store.write(frozen, note);
    }

    /** Keeps or takes back what was written ahead, if anything. After a crash it can be called again. */
    public void resolve(LongPredicate succeeded) {
        byte[] own = earlier.checkpoint();
        if (own == null) {
            return;
        }
        if (!succeeded.test(ByteBuffer.wrap(own).getLong())) {
            putBack(Arrays.copyOfRange(own, Long.BYTES, own.length));
        }
        earlier.wipe();
    }

    private void putBack(byte[] note) {
        if (note.length == 0) {
            store.wipe();
            return;
        }
        Batches batches = new Batches(store, note);
        for (long segment : earlier.segments()) {
            Range all = new Range(segment, segment, EMPTY, null, null);
            List<Stored> rows = earlier.page(new Page(all, segment, EMPTY, null, false, PAGE_ENTRIES));
            while (!rows.isEmpty()) {
                rows.forEach(row -> batches.add(segment, unwrapped(row)));
                byte[] next = Range.after(rows.get(rows.size() - 1).key());
                rows = earlier.page(new Page(all, segment, next, null, false, PAGE_ENTRIES));
            }
        }
        batches.flush();
    }

    private static Stored wrapped(byte[] key, @Nullable Stored found) {
        if (found == null) {
            return new Stored(key, new byte[] {0}, 0);
        }
        byte[] value = requireNonNull(found.value());
        return new Stored(
                key,
                ByteBuffer.allocate(1 + value.length).put((byte) 1).put(value).array(),
                found.timestamp());
    }

    private static Stored unwrapped(Stored row) {
        byte[] value = requireNonNull(row.value());
        return new Stored(
                row.key(), value[0] == 0 ? null : Arrays.copyOfRange(value, 1, value.length), row.timestamp());
    }

    /** Writes any number of entries within bounded memory. */
    private static final class Batches {
        private final Shelf shelf;
        private final byte[] note;
        private Frozen batch = new Frozen(Long.MIN_VALUE, true);

        Batches(Shelf shelf, byte[] note) {
            this.shelf = shelf;
            this.note = note;
        }

        void add(long segment, Stored row) {
            if (batch.bytes() >= BATCH_BYTES) {
                flush();
            }
            batch.add(segment, row);
        }

        void flush() {
            shelf.write(batch, note);
            batch = new Frozen(Long.MIN_VALUE, true);
        }
    }
}
