package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.core.TimeWindow;
import dev.millrace.streams.internal.tier.Stored;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.processor.StateStore;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** A store as the DSL's operators use it: a key is serialized once for reading and writing, and each write is emitted. */
public final class Table<K, V> {
    private final Contents contents;
    private @Nullable Step<Object, Change<Object>> atOnce;
    private boolean withOldValues;

    public Table(StateStore store) {
        this.contents = ((View<?>) store).contents();
    }

    /**
     * Sends every change to the step: at the commit if the store is cached, a processor's writes included, and otherwise
     * as it is set. A window store's keys arrive as {@link Windowed}.
     */
    @SuppressWarnings("unchecked")
    public void emitTo(Step<?, ? extends Change<?>> downstream, boolean withOldValues) {
        this.withOldValues = withOldValues;
        if (contents.spec.cached()) {
            contents.emitLater((Step<Object, Change<Object>>) downstream, withOldValues);
        } else {
            atOnce = (Step<Object, Change<Object>>) downstream;
        }
    }

    public byte[] serialize(K key) {
        return contents.keyBytes(key);
    }

    public Row row(K key) {
        return new Row(key, Contents.ONLY_SEGMENT, serialize(key));
    }

    /** The key's row in one window, given what {@link #serialize} made of it; null if the window has expired. */
    public @Nullable Row row(K key, byte[] serialized, long start) {
        Timeline timeline = requireNonNull(contents.timeline);
        if (!timeline.admit(start)) {
            return null;
        }
        Object emitted =
                atOnce == null ? key : new Windowed<>(key, TimeWindow.ofSize(start, timeline.storage.windowSize()));
        return new Row(emitted, timeline.segmentOf(start), Timeline.keyOf(serialized, start, 0));
    }

    /** The start of the newest window that was ever written, or -1. It outlives a restart. */
    public long newestWindowStart() {
        return requireNonNull(contents.timeline).time();
    }

    /** One key, for one record. */
    public final class Row {
        private final Object key;
        private final long segment;
        private final byte[] bytes;
        private boolean read;
        private @Nullable Object value;
        private long timestamp = -1;

        private Row(Object key, long segment, byte[] bytes) {
            this.key = key;
            this.segment = segment;
            this.bytes = bytes;
        }

        /** Null if the key is absent. */
        @SuppressWarnings("unchecked")
        public @Nullable V value() {
            if (!read) {
                read = true;
                Stored stored = contents.tier.get(segment, bytes);
                if (stored != null) {
                    value = contents.value(stored.value());
                    timestamp = stored.timestamp();
                }
            }
            return (V) value;
        }

        /** The timestamp of what {@link #value} gave, or -1. */
        public long timestamp() {
            return timestamp;
        }

        /** Writes the value, or deletes for null, in which case the changelog and the cache keep the record's time. */
        public void set(@Nullable V newValue, long newTimestamp, long recordTimestamp, Headers headers) {
            Object old = atOnce != null && withOldValues ? value() : null;
            contents.put(
                    segment,
                    bytes,
                    contents.valueBytes(newValue),
                    newValue == null ? recordTimestamp : newTimestamp,
                    headers);
            if (atOnce != null) {
                atOnce.accept(key, new Change<>(newValue, old), newTimestamp, headers);
            }
        }
    }
}
