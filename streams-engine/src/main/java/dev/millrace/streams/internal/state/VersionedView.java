package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.DslStoreFormat;
import dev.millrace.streams.KeyValue;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.VersionedBytesStore;
import dev.millrace.streams.state.VersionedKeyValueStore;
import dev.millrace.streams.state.VersionedRecord;
import java.util.List;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** A store seen as each key's values through time. */
final class VersionedView<K, V> extends View<V> implements VersionedKeyValueStore<K, V> {
    VersionedView(StoreDefinition<?> definition) {
        super(definition, DslStoreFormat.PLAIN);
    }

    @Override
    public long put(K key, @Nullable V value, long timestamp) {
        return versions(writable()).put(keyBytes(key), contents().coding.valueBytes(value), timestamp);
    }

    @Override
    public @Nullable VersionedRecord<V> delete(K key, long timestamp) {
        VersionedRecord<V> valid = get(key, timestamp);
        return put(key, null, timestamp) == PUT_RETURN_CODE_NOT_PUT ? null : valid;
    }

    @Override
    public @Nullable VersionedRecord<V> get(K key) {
        return get(key, Long.MAX_VALUE);
    }

    @Override
    public @Nullable VersionedRecord<V> get(K key, long asOfTimestamp) {
        return decode(versions(contents()).asOf(entries(), keyBytes(key), asOfTimestamp), contents());
    }

    @Override
    public VersionedKeyValueStore<K, V> readOnly(IsolationLevel level) {
        return isolated(level);
    }

    @SuppressWarnings("unchecked")
    static <V> @Nullable VersionedRecord<V> decode(@Nullable VersionedRecord<byte[]> version, Contents contents) {
        V value = version == null ? null : (V) contents.coding.value(version.value());
        if (version == null || value == null) {
            return null;
        }
        return version.validTo()
                .map(end -> new VersionedRecord<>(value, version.timestamp(), end))
                .orElseGet(() -> new VersionedRecord<>(value, version.timestamp()));
    }

    private static Versions versions(Contents contents) {
        return requireNonNull(contents.versions);
    }

    /** What the supplier gives. It reads each value behind its timestamp, and has no operation that lacks a time. */
    static final class OfBytes extends View<byte[]> implements VersionedBytesStore {
        OfBytes(StoreDefinition<?> definition) {
            super(definition, DslStoreFormat.PLAIN);
        }

        @Override
        public long put(Bytes key, byte @Nullable [] value, long timestamp) {
            return versions(writable()).put(key.get(), value, timestamp);
        }

        @Override
        public void put(Bytes key, byte @Nullable [] value) {
            throw needsTime();
        }

        @Override
        public byte @Nullable [] get(Bytes key) {
            return get(key, Long.MAX_VALUE);
        }

        @Override
        public byte @Nullable [] get(Bytes key, long asOfTimestamp) {
            VersionedRecord<byte[]> valid = versions(contents()).asOf(entries(), key.get(), asOfTimestamp);
            return valid == null ? null : Supplied.stamped(valid.value(), valid.timestamp());
        }

        @Override
        public byte @Nullable [] delete(Bytes key, long timestamp) {
            byte[] valid = get(key, timestamp);
            return put(key, null, timestamp) == Versions.TOO_OLD ? null : valid;
        }

        @Override
        public byte[] delete(Bytes key) {
            throw needsTime();
        }

        @Override
        public byte[] putIfAbsent(Bytes key, byte @Nullable [] value) {
            throw needsTime();
        }

        @Override
        public void putAll(List<KeyValue<Bytes, byte[]>> entries) {
            throw needsTime();
        }

        @Override
        public KeyValueIterator<Bytes, byte[]> range(@Nullable Bytes from, @Nullable Bytes to) {
            throw needsTime();
        }

        @Override
        public KeyValueIterator<Bytes, byte[]> all() {
            throw needsTime();
        }

        @Override
        public long approximateNumEntries() {
            return entries().approximateSize();
        }

        @Override
        public VersionedBytesStore readOnly(IsolationLevel level) {
            return isolated(level);
        }

        private UnsupportedOperationException needsTime() {
            return new UnsupportedOperationException(
                    "The store \"%s\" is versioned. Read single keys, and give each write a timestamp."
                            .formatted(name()));
        }
    }
}
