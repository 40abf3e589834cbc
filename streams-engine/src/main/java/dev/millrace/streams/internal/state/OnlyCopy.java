package dev.millrace.streams.internal.state;

import dev.millrace.streams.errors.ProcessorStateException;
import dev.millrace.streams.internal.core.Mark;
import dev.millrace.streams.internal.tier.Frozen;
import dev.millrace.streams.internal.tier.Shelf;
import dev.millrace.streams.internal.tier.Undo;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The disk of a persistent store with logging off. Changes are durable before their commit, and count only once that is
 * known to have succeeded. Input offsets cannot tell, since a commit that follows a punctuation may not move them, so the
 * commits are numbered.
 */
final class OnlyCopy {
    /** A pending batch is built in memory several times over. */
    private static final int LARGEST_PENDING = 4 << 20;

    private final Keeper keeper;
    private final Shelf shelf;
    private final Undo undo;
    private boolean pending;
    private boolean ahead;

    /** Whether {@link #recover} found just what was committed. */
    boolean whole;

    OnlyCopy(Keeper keeper, Shelf shelf, Shelf forUndo) {
        this.keeper = keeper;
        this.shelf = shelf;
        this.undo = new Undo(shelf, forUndo);
    }

    /** Settles what the last run left open, and gives the note that then holds, if any. */
    @Nullable
    Checkpoint recover() {
        long committed = number().value;
        LongPredicate succeeded = commit -> commit <= committed;
        shelf.resolvePending(succeeded);
        undo.resolve(succeeded);
        byte[] note = shelf.checkpoint();
        Checkpoint saved = Checkpoint.decode(note);
        if (note != null && (saved == null || !keeper.fits(saved))) {
            throw new ProcessorStateException(
                    "The store \"%s\" in %s has no changelog, and %s, or delete the directory."
                            .formatted(
                                    keeper.storeName(),
                                    keeper.host.directory(),
                                    saved == null
                                            ? "was written by another release. Run that release"
                                            : "was another kind of store before. Give it a new name"));
        }
        long found = saved == null ? -1 : saved.commit();
        whole = committed == found;
        if (committed > found) {
            LoggerFactory.getLogger(OnlyCopy.class)
                    .warn(
                            "The store \"{}\" in {} lacks committed writes, since its task ran elsewhere or files were lost."
                                    + " Turn logging on to have them restored.",
                            keeper.storeName(),
                            keeper.host.directory());
        }
        return saved;
    }

    /** It goes up with each commit that writes the store. */
    Mark number() {
        return keeper.host.mark(keeper.storeName() + ":commit");
    }

    /** Makes a commit's last changes durable. */
    void prepare(Frozen frozen, byte[] note) {
        if (frozen.bytes() > LARGEST_PENDING) {
            writeAhead(frozen, note).run();
        } else {
            shelf.writePending(frozen, note, number().value);
            pending = true;
        }
    }

    /** The work of writing uncommitted changes so that they can leave memory, which any thread may do. */
    Runnable writeAhead(Frozen frozen, byte[] note) {
        long commit = number().value;
        ahead = true;
        return () -> undo.writeAhead(frozen, note, commit);
    }

    void committed() {
        if (pending) {
            shelf.resolvePending(commit -> true);
            pending = false;
        }
        if (ahead) {
            undo.resolve(commit -> true);
            ahead = false;
        }
    }
}
