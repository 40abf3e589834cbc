package dev.millrace.streams.internal.tier;

import java.nio.file.Path;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** One store's entries on disk, by segment and then by unsigned key, with a note that says what they are. */
public interface Shelf {
    /** Whether it was written since it was last wiped. */
    boolean exists();

    /** Forgets everything, durably. */
    void wipe();

    /** Fails now if no write could ever succeed, rather than at the first checkpoint. */
    default void requireUsable() {}

    /** The note that is in force, or null. */
    byte @Nullable [] checkpoint();

    /**
     * Puts the entries and the note into force, durably and as one. The segments below the floor are then dropped, which
     * a crash may undo.
     */
    void write(Frozen frozen, byte[] note);

    /** Puts the entries and the note on disk, durably but not yet in force, under the number of their commit. */
    void writePending(Frozen frozen, byte[] note, long number);

    /** Puts the pending batch, if there is one, into force or drops it. Until the next write, a crash may leave one that succeeded pending again. */
    void resolvePending(LongPredicate succeeded);

    /** Null if the key is absent. */
    @Nullable
    Stored get(long segment, byte[] key);

    /** The page's entries, without tombstones. It may stop once the page {@linkplain Page#isFull is full}. */
    List<Stored> page(Page wanted);

    /** The segments that have entries, in order. */
    List<Long> segments();

    long approximateSize();

    /** Where files may go that no later run needs, or null to do without them. */
    default @Nullable Path scratchDirectory() {
        return null;
    }
}
