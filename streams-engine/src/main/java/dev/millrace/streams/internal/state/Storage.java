package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.state.KeyValueBytesStoreSupplier;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.WindowBytesStoreSupplier;
import dev.millrace.streams.state.WindowStore;
import java.time.Duration;
import org.apache.kafka.common.utils.Bytes;

/** Where a store keeps its bytes: the suppliers that {@code Stores} hands out. */
public sealed interface Storage {
    String name();

    boolean persistent();

    record OfKeyValues(String name, boolean persistent) implements Storage, KeyValueBytesStoreSupplier {
        public OfKeyValues {
            requireNonNull(name, "name");
        }

        @Override
        public KeyValueStore<Bytes, byte[]> get() {
            return new KeyValueView<>(this);
        }

        @Override
        public String metricsScope() {
            return persistent ? "rocksdb" : "in-memory";
        }
    }

    record OfWindows(String name, boolean persistent, long retentionPeriod, long windowSize, boolean retainDuplicates)
            implements Storage, WindowBytesStoreSupplier {
        private static final long SHORTEST_SEGMENT_MS = 60_000;

        public static OfWindows of(
                String name, boolean persistent, Duration retention, Duration size, boolean retainDuplicates) {
            long retentionMs = Durations.millis(retention, "A store's retention", 0);
            long sizeMs = Durations.millis(size, "A store's window size", 0);
            if (retentionMs < sizeMs) {
                throw new IllegalArgumentException(
                        "The store \"%s\" has a retention of %s, which is shorter than its windows of %s. Lengthen it."
                                .formatted(name, retention, size));
            }
            return new OfWindows(requireNonNull(name, "name"), persistent, retentionMs, sizeMs, retainDuplicates);
        }

        @Override
        public long segmentIntervalMs() {
            return Math.max(SHORTEST_SEGMENT_MS, retentionPeriod / 2);
        }

        @Override
        public WindowStore<Bytes, byte[]> get() {
            return new WindowView<>(this);
        }

        @Override
        public String metricsScope() {
            return persistent ? "rocksdb-window" : "in-memory-window";
        }
    }
}
