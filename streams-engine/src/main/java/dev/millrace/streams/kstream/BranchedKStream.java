package dev.millrace.streams.kstream;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A stream that is being split. Each record goes to the first branch whose predicate it passes. */
public interface BranchedKStream<K extends @Nullable Object, V extends @Nullable Object> {
    /** As {@link #branch(Predicate, Branched)}, with its position as its name. */
    default BranchedKStream<K, V> branch(Predicate<? super K, ? super V> predicate) {
        return branch(predicate, new Branched<>(null, null, null));
    }

    /** Adds a branch. */
    BranchedKStream<K, V> branch(Predicate<? super K, ? super V> predicate, Branched<K, V> branched);

    /** As {@link #defaultBranch(Branched)}, with its position as its name. */
    default Map<String, KStream<K, V>> defaultBranch() {
        return defaultBranch(new Branched<>(null, null, null));
    }

    /** Adds a branch for all other records, and gives the branches by name: the split's, then the branch's own. */
    Map<String, KStream<K, V>> defaultBranch(Branched<K, V> branched);

    /** Drops all other records, and gives the branches by name. */
    Map<String, KStream<K, V>> noDefaultBranch();
}
