package dev.millrace.streams.internal.state;

import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.Releaser;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.tier.Agenda;
import dev.millrace.streams.internal.tier.Cell;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.processor.StateStore;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** A store as the DSL's operators use it: a key is serialized and looked up once for reading and writing, and each write is emitted. */
public final class Table<K, V> {
    private final Contents contents;
    private final Coding coding;
    private final Decoder decoder;
    private @Nullable Step<Object, Change<Object>> atOnce;
    private boolean withOldValues;

    public Table(StateStore store) {
        this.contents = Views.contentsOf(store);
        this.coding = contents.coding;
        this.decoder = new Decoder(contents);
    }

    /**
     * Sends every change to the step: at the commit if the store is cached, a processor's writes included, and otherwise
     * as it is set. The keys of window and session stores arrive as {@link Windowed}.
     */
    @SuppressWarnings("unchecked")
    public void emitTo(Step<?, ? extends Change<?>> downstream, boolean withOldValues) {
        this.withOldValues = withOldValues;
        if (contents.expiry != null) {
            contents.expiry.emitTo((Step<Object, Change<Object>>) downstream, withOldValues);
        }
        if (contents.spec.cached()) {
            contents.emitLater((Step<Object, Change<Object>>) downstream, withOldValues);
        } else {
            atOnce = (Step<Object, Change<Object>>) downstream;
        }
    }

    /** Has a failure over the deletion of an expired key blamed on that. */
    public void expireThrough(Releaser releaser) {
        if (contents.expiry != null) {
            contents.expiry.releaseThrough(releaser);
        }
    }

    /** From now on {@link Row#emittedValue} works, if the store is one of ours. */
    public static void keepEmittedValues(StateStore store) {
        if (store instanceof KeyValueView<?, ?> && Views.contentsOf(store).spec.cached()) {
            Views.contentsOf(store).tier.keepOldValues();
        }
    }

    /** An empty agenda, which is within the heap budget as far as the store is. */
    public Agenda agenda() {
        return contents.tier.agenda();
    }

    public byte[] serialize(K key) {
        return coding.keyBytes(key);
    }

    /** The key's row. In a versioned store that is its newest version. */
    public Row row(K key) {
        return new Row(key, Contents.ONLY_SEGMENT, serialize(key));
    }

    /** The key's row in one window, given what {@link #serialize} made of it; null if the window has expired. */
    public @Nullable Row row(K key, byte[] serialized, long start) {
        return contents.timeline().admit(start) ? timedRow(key, serialized, start, 0) : null;
    }

    Row timedRow(K key, byte[] serialized, long time, long tiebreak) {
        Timeline timeline = contents.timeline();
        byte[] bytes = timeline.keyOf(serialized, time, tiebreak);
        return new Row(
                atOnce == null ? key : new Windowed<>(key, timeline.windowOf(bytes)), timeline.segmentOf(time), bytes);
    }

    /** One key, for one record. */
    public final class Row extends Cell {
        private final Object key;
        private boolean read;
        private @Nullable Object value;
        private LiveValues.@Nullable Slot slot;
        private long readTimestamp = -1;

        private Row(Object key, long segment, byte[] bytes) {
            super(segment, bytes);
            this.key = key;
        }

        /** Null if the key is absent. */
        @SuppressWarnings("unchecked")
        public @Nullable V value() {
            if (read) {
                return (V) value;
            }
            slot = contents.live == null ? null : contents.live.lend(this);
            if (slot != null) {
                contents.reads++;
                readTimestamp = slot.timestamp;
                assume((V) slot.value);
            } else {
                contents.read(contents.entries, this);
                readTimestamp = storedAt();
                assume((V) decoder.value(valueBytes()));
            }
            return (V) value;
        }

        /** As {@link #value}, but the one that the steps below know: a cached table's update counts once it is emitted. */
        @SuppressWarnings("unchecked")
        public @Nullable V emittedValue() {
            contents.flushLiveValues();
            if (!contents.tier.readEmitted(this)) {
                return value();
            }
            readTimestamp = storedAt();
            return (V) coding.value(valueBytes());
        }

        /** The timestamp of what {@link #value} gave, or -1. */
        public long timestamp() {
            return contents.timestampShown(readTimestamp);
        }

        /**
         * Writes the value, or deletes for null, in which case the changelog and the cache keep the record's time.
         *
         * @return what {@code VersionedKeyValueStore.put} would: -1 unless the store is versioned and has a later version
         *     or refuses this one. A refused write is not emitted.
         */
        public long set(@Nullable V newValue, long newTimestamp, long recordTimestamp, Headers headers) {
            return write(
                    newValue,
                    newValue == null && contents.versions == null ? recordTimestamp : newTimestamp,
                    newTimestamp,
                    headers);
        }

        /** Spares the read, for a caller that knows the value. */
        void assume(@Nullable V known) {
            read = true;
            value = known;
        }

        long write(@Nullable V newValue, long storedTimestamp, long emittedTimestamp, Headers headers) {
            Object old = atOnce != null && withOldValues ? value() : null;
            long validTo = Versions.NEWEST;
            if (contents.live != null && newValue != null && !contents.host.emitsAtOnce()) {
                contents.putLive(contents.live, this, slot, newValue, storedTimestamp, headers);
            } else if (contents.versions == null) {
                contents.put(this, coding.valueBytes(newValue), storedTimestamp, headers);
            } else {
                validTo = contents.versions.put(keyBytes(), coding.valueBytes(newValue), storedTimestamp);
            }
            if (atOnce != null && validTo != Versions.TOO_OLD) {
                atOnce.accept(key, new Change<>(newValue, old, validTo != Versions.NEWEST), emittedTimestamp, headers);
            }
            return validTo;
        }
    }
}
