package dev.millrace.streams.internal.tier;

import dev.millrace.streams.state.RocksDBConfigSetter;
import java.util.Map;
import java.util.function.Predicate;

/** What one task keeps on disk. Any thread may call it; the caller sees to it that nothing is under way when it closes. */
public interface Disk extends AutoCloseable {
    /** A store's part, which need not exist yet. */
    Shelf shelf(String store);

    /** Lets the user's setter change a store's options. Call it before the disk opens. */
    default void tune(String store, RocksDBConfigSetter setter, Map<String, Object> configs) {}

    /**
     * Opens what an earlier run left, if anything.
     *
     * @param replaceable whether the changelogs hold all of it, so that damaged files may be deleted
     */
    void openExisting(boolean replaceable);

    /** Wipes each shelf that was not asked for, if its note passes the test. */
    default void wipeOthers(Predicate<byte[]> note) {}

    /** Throws again what any call has thrown, since user code may have caught it and gone on without its result. */
    default void check() {}

    @Override
    void close();
}
