package dev.millrace.streams.internal.tier;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Entries in some order. Close it when done. */
public interface Cursor extends Iterator<Stored>, AutoCloseable {
    @Override
    void close();

    static Cursor of(List<Stored> rows) {
        return of(rows.iterator(), row -> row, () -> {});
    }

    /** What the function makes of each item, where null leaves the item out. */
    static <T> Cursor of(Iterator<T> items, Function<T, @Nullable Stored> convert, Runnable onClose) {
        return new Cursor() {
            private @Nullable Stored ahead;

            @Override
            public boolean hasNext() {
                while (ahead == null && items.hasNext()) {
                    ahead = convert.apply(items.next());
                }
                return ahead != null;
            }

            @Override
            public Stored next() {
                Stored row = hasNext() ? ahead : null;
                if (row == null) {
                    throw new NoSuchElementException();
                }
                ahead = null;
                return row;
            }

            @Override
            public void close() {
                onClose.run();
            }
        };
    }

    default Cursor filter(Predicate<Stored> wanted) {
        return of(this, row -> wanted.test(row) ? row : null, this::close);
    }

    /** Reads the rest, and closes. */
    default List<Stored> drain() {
        try (Cursor rest = this) {
            List<Stored> rows = new ArrayList<>();
            rest.forEachRemaining(rows::add);
            return rows;
        }
    }
}
