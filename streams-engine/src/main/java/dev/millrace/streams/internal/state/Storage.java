package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.DslStoreFormat;
import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.KeyValueBytesStoreSupplier;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.SessionBytesStoreSupplier;
import dev.millrace.streams.state.SessionStore;
import dev.millrace.streams.state.StoreSupplier;
import dev.millrace.streams.state.VersionedBytesStoreSupplier;
import dev.millrace.streams.state.WindowBytesStoreSupplier;
import dev.millrace.streams.state.WindowStore;
import java.time.Duration;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;

/** Where a store keeps its bytes: the suppliers that {@code Stores} hands out. */
public sealed interface Storage {
    String name();

    boolean persistent();

    /** What the supplier was asked to keep beside each value. In memory that is everything. */
    DslStoreFormat keeps();

    /** Names the layout of keys, which data on disk has to match. */
    byte layout();

    /** Whether a write may wait until the commit, since no other entry and no later write depends on it. */
    default boolean canDeferWrites() {
        return (this instanceof OfKeyValues keys && keys.maxKeys() == OfKeyValues.UNLIMITED)
                || (this instanceof OfWindows windows && !windows.retainDuplicates());
    }

    /** The storage itself, or the like of a user's supplier. Its store does the expiring, and has its own files. */
    static Storage of(StoreSupplier<?> supplier) {
        String name = requireNonNull(supplier, "supplier").name();
        DslStoreFormat all = DslStoreFormat.HEADERS;
        if (supplier instanceof Storage ours) {
            return ours;
        } else if (supplier instanceof Marked<?> marked) {
            return of(marked.storage());
        } else if (supplier instanceof WindowBytesStoreSupplier windows) {
            return new OfWindows(
                    name, false, all, windows.retentionPeriod(), windows.windowSize(), windows.retainDuplicates());
        } else if (supplier instanceof SessionBytesStoreSupplier sessions) {
            return new OfSessions(name, false, all, sessions.retentionPeriod());
        } else if (supplier instanceof VersionedBytesStoreSupplier versions) {
            return new OfVersions(name, false, versions.historyRetentionMs());
        }
        return new OfKeyValues(name, false, all, OfKeyValues.UNLIMITED);
    }

    /** Scans go segment by segment, so this is what Kafka Streams uses, or rows would come in another order. */
    static long segmentMs(long retentionMs) {
        return Math.max(60_000, retentionMs / 2);
    }

    /** The bytes as they are, with no changelog of their own. */
    private static <S extends StateStore> S bare(StoreSupplier<S> supplier) {
        return new StoreDefinition<S>(supplier, DslStoreFormat.PLAIN, Serdes.Bytes(), Serdes.ByteArray())
                .asBare()
                .build();
    }

    private static String scope(boolean persistent, String kind) {
        return (persistent ? "rocksdb" : "in-memory") + kind;
    }

    record OfKeyValues(String name, boolean persistent, DslStoreFormat keeps, int maxKeys)
            implements Storage, KeyValueBytesStoreSupplier {
        public static final int UNLIMITED = -1;

        public OfKeyValues {
            requireNonNull(name, "name");
        }

        @Override
        public byte layout() {
            return 'k';
        }

        @Override
        public KeyValueStore<Bytes, byte[]> get() {
            return bare(this);
        }

        @Override
        public String metricsScope() {
            return scope(persistent, maxKeys == UNLIMITED ? "" : "-lru");
        }
    }

    record OfWindows(
            String name,
            boolean persistent,
            DslStoreFormat keeps,
            long retentionPeriod,
            long windowSize,
            boolean retainDuplicates)
            implements Storage, WindowBytesStoreSupplier {
        public static OfWindows of(
                String name,
                boolean persistent,
                DslStoreFormat keeps,
                Duration retention,
                Duration size,
                boolean retainDuplicates) {
            long retentionMs = Durations.millis(retention, "A store's retention", 0);
            long sizeMs = Durations.millis(size, "A store's window size", 0);
            if (retentionMs < sizeMs) {
                throw new IllegalArgumentException(
                        "The store \"%s\" has a retention of %s, which is shorter than its windows of %s. Lengthen it."
                                .formatted(name, retention, size));
            }
            return new OfWindows(
                    requireNonNull(name, "name"), persistent, keeps, retentionMs, sizeMs, retainDuplicates);
        }

        @Override
        public byte layout() {
            return 'w';
        }

        @Override
        public long segmentIntervalMs() {
            return segmentMs(retentionPeriod);
        }

        @Override
        public WindowStore<Bytes, byte[]> get() {
            return bare(this);
        }

        @Override
        public String metricsScope() {
            return scope(persistent, "-window");
        }
    }

    record OfSessions(String name, boolean persistent, DslStoreFormat keeps, long retentionPeriod)
            implements Storage, SessionBytesStoreSupplier {
        public static OfSessions of(String name, boolean persistent, DslStoreFormat keeps, Duration retention) {
            return new OfSessions(
                    requireNonNull(name, "name"),
                    persistent,
                    keeps,
                    Durations.millis(retention, "A store's retention", 0));
        }

        @Override
        public byte layout() {
            return 's';
        }

        @Override
        public long segmentIntervalMs() {
            return segmentMs(retentionPeriod);
        }

        @Override
        public SessionStore<Bytes, byte[]> get() {
            return bare(this);
        }

        @Override
        public String metricsScope() {
            return scope(persistent, "-session");
        }
    }

    record OfVersions(String name, boolean persistent, long historyRetentionMs)
            implements Storage, VersionedBytesStoreSupplier {
        public OfVersions {
            requireNonNull(name, "name");
        }

        @Override
        public DslStoreFormat keeps() {
            return DslStoreFormat.TIMESTAMPED;
        }

        @Override
        public byte layout() {
            return 'v';
        }

        @Override
        public KeyValueStore<Bytes, byte[]> get() {
            return bare(this);
        }

        @Override
        public String metricsScope() {
            return scope(persistent, "");
        }
    }
}
