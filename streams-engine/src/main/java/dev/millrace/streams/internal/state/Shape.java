package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNull;
import dev.millrace.streams.DslStoreFormat;
import dev.millrace.streams.state.SessionBytesStoreSupplier;
import dev.millrace.streams.state.StoreSupplier;
import dev.millrace.streams.state.VersionedBytesStoreSupplier;
import dev.millrace.streams.state.WindowBytesStoreSupplier;

/**
 * What a supplier says about its store.
 *
 * @param keeps what the supplier was asked to keep beside each value. An in-memory store keeps whatever it is given.
 * @param retentionMs for a versioned store, that of its history
 * @param maxKeys -1 for no limit
 */
public record Shape(String name, Kind kind, boolean persistent, DslStoreFormat keeps, long retentionMs, long windowSizeMs, int maxKeys) {
    /** The key layouts. An entry is named by its key and two numbers: a time, and a tiebreak among equal times. */
    public enum Kind {
        /** Both numbers are zero. */
        KEY_VALUE,
        /** The time is the window's start. */
        WINDOW,
        /** The time is the window's start, and the tiebreak a sequence number. */
        DUPLICATES,
        /** The time is the session's end, and the tiebreak its start. */
        SESSION,
        /** The time is the version's timestamp. */
        VERSIONED
    }

    public Shape { requireNonNull(name, "name cannot be null"); }

    public static Shape keyValue(String name, boolean persistent, DslStoreFormat keeps) { return new Shape(name, Kind.KEY_VALUE, persistent, keeps, 0, 0, -1); }

    public static Shape lru(String name, int maxKeys) {
        if (maxKeys < 0) { throw new IllegalArgumentException("The maxCacheSize of the store \"%s\" is %d. Make it zero or more.".formatted(name, maxKeys)); }
        return new Shape(name, Kind.KEY_VALUE, false, DslStoreFormat.PLAIN, 0, 0, maxKeys);
    }

    public static Shape versioned(String name, long historyMs) { return new Shape(name, Kind.VERSIONED, true, DslStoreFormat.TIMESTAMPED, historyMs, 0, -1); }

    public static Shape window(String name, boolean persistent, DslStoreFormat keeps, long retentionMs, long sizeMs, boolean duplicates) {
        if (sizeMs > retentionMs) {
            throw new IllegalArgumentException("The store \"%s\" has windows of %d ms, but keeps them for only %d ms. Make the retention at least the window size.".formatted(name, sizeMs, retentionMs));
        }
        return new Shape(name, duplicates ? Kind.DUPLICATES : Kind.WINDOW, persistent, keeps, retentionMs, sizeMs, -1);
    }

    public static Shape session(String name, boolean persistent, DslStoreFormat keeps, long retentionMs) { return new Shape(name, Kind.SESSION, persistent, keeps, retentionMs, 0, -1); }

    /** The shape of any supplier's stores. Where a user's store keeps its bytes is its own affair, so it counts as not persistent. */
    public static Shape of(StoreSupplier<?> supplier) {
        String name = requireNonNull(supplier, "supplier cannot be null").name();
        if (supplier instanceof Suppliers.BuiltIn builtIn) { return builtIn.shape; }
        if (supplier instanceof WindowBytesStoreSupplier windows) {
            return new Shape(name, windows.retainDuplicates() ? Kind.DUPLICATES : Kind.WINDOW, false, DslStoreFormat.PLAIN, windows.retentionPeriod(), windows.windowSize(), -1);
        }
        if (supplier instanceof SessionBytesStoreSupplier sessions) { return session(name, false, DslStoreFormat.PLAIN, sessions.retentionPeriod()); }
        if (supplier instanceof VersionedBytesStoreSupplier versions) { return new Shape(name, Kind.VERSIONED, false, DslStoreFormat.TIMESTAMPED, versions.historyRetentionMs(), 0, -1); }
        return keyValue(name, false, DslStoreFormat.PLAIN);
    }

    boolean isTimed() { return kind != Kind.KEY_VALUE; }

    /** Whether entries expire by their time, a segment at once. */
    boolean expires() { return kind != Kind.KEY_VALUE && kind != Kind.VERSIONED; }

    /** Scans go segment by segment, so this is what Kafka Streams uses, or rows would come in another order. */
    long segmentMs() { return Math.max(retentionMs / 2, 60_000); }

    String metricsScope() {
        String place = persistent ? "rocksdb" : "in-memory";
        return switch (kind) {
            case KEY_VALUE, VERSIONED -> maxKeys < 0 ? place : "in-memory-lru";
            case WINDOW, DUPLICATES -> place + "-window";
            case SESSION -> place + "-session";
        };
    }
}
