package dev.millrace.streams.internal.state;

import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.HeadersBytesStoreSupplier;
import dev.millrace.streams.state.KeyValueBytesStoreSupplier;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.SessionBytesStoreSupplier;
import dev.millrace.streams.state.SessionStore;
import dev.millrace.streams.state.StoreSupplier;
import dev.millrace.streams.state.WindowBytesStoreSupplier;
import dev.millrace.streams.state.WindowStore;
import org.apache.kafka.common.utils.Bytes;

/** A built-in supplier with the mark by which the DSL knows that its store keeps headers. */
public sealed interface Marked<T extends StateStore> extends StoreSupplier<T>, HeadersBytesStoreSupplier {
    StoreSupplier<T> storage();

    @Override
    default String name() {
        return storage().name();
    }

    @Override
    default T get() {
        return storage().get();
    }

    @Override
    default String metricsScope() {
        return storage().metricsScope();
    }

    record KeyValues(Storage.OfKeyValues storage)
            implements Marked<KeyValueStore<Bytes, byte[]>>, KeyValueBytesStoreSupplier {}

    record Windows(Storage.OfWindows storage) implements Marked<WindowStore<Bytes, byte[]>>, WindowBytesStoreSupplier {
        @Override
        public long segmentIntervalMs() {
            return storage.segmentIntervalMs();
        }

        @Override
        public long windowSize() {
            return storage.windowSize();
        }

        @Override
        public boolean retainDuplicates() {
            return storage.retainDuplicates();
        }

        @Override
        public long retentionPeriod() {
            return storage.retentionPeriod();
        }
    }

    record Sessions(Storage.OfSessions storage)
            implements Marked<SessionStore<Bytes, byte[]>>, SessionBytesStoreSupplier {
        @Override
        public long segmentIntervalMs() {
            return storage.segmentIntervalMs();
        }

        @Override
        public long retentionPeriod() {
            return storage.retentionPeriod();
        }
    }
}
