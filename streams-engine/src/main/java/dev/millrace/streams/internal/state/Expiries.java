package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The stores of one task that have a time to live. Before the task takes a record it deletes, in steps that commits may
 * come between, all that has expired by that record's time. So no operator ever meets an expired key.
 */
public final class Expiries {
    private final List<Expiry> stores = new ArrayList<>(0);
    private @Nullable Expiry mostOverdue;

    Expiries() {}

    void add(Expiry store) {
        stores.add(store);
    }

    /** Those with these names. */
    public Expiries of(Set<String> names) {
        Expiries some = new Expiries();
        stores.stream().filter(store -> names.contains(store.storeName())).forEach(some::add);
        return some;
    }

    public boolean isEmpty() {
        return stores.isEmpty();
    }

    /** Sets the time by which the stores hide and stamp their keys, and says whether a {@link #step} is due. */
    public boolean areDueAt(long streamTime) {
        Expiry first = null;
        long longest = -1;
        for (int i = 0; i < stores.size(); i++) {
            long overdue = stores.get(i).overdueAt(streamTime);
            if (overdue > longest) {
                longest = overdue;
                first = stores.get(i);
            }
        }
        mostOverdue = first;
        return first != null;
    }

    /** Does about a record's worth of what was last found due. It may run the steps below a table. */
    public void step() {
        requireNonNull(mostOverdue).step();
    }

    /** The highest stream time for which a step was taken since the last commit, or -1. */
    public long deletingTo() {
        return stores.stream().mapToLong(store -> store.deletingTo).max().orElse(-1);
    }

    /** A commit has ended. Gives the highest stream time by which every store has deleted what was due, or -1. */
    public long committed() {
        stores.forEach(store -> store.deletingTo = -1);
        return stores.stream().mapToLong(store -> store.deletedTo).min().orElse(-1);
    }
}
