package dev.millrace.streams.internal.state;

import dev.millrace.streams.DslStoreFormat;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.HeadersBytesStore;
import dev.millrace.streams.state.TimestampedBytesStore;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.jspecify.annotations.Nullable;

/**
 * All that a builder has settled about one store.
 *
 * @param format what the store's users see beside each value
 * @param supplied the user's store of bytes, if that is where the data lives
 */
record Recipe(Shape shape, DslStoreFormat format, boolean cached, boolean logged, boolean logsRecordHeaders, @Nullable Serde<?> keySerde, @Nullable Serde<?> valueSerde, @Nullable StateStore supplied) {
    /** A store of bytes with nothing on top, as a supplier gives it. */
    static Recipe bare(Shape shape) { return new Recipe(shape, DslStoreFormat.PLAIN, false, false, false, Serdes.Bytes(), Serdes.ByteArray(), null); }

    boolean persistent() { return supplied == null ? shape.persistent() : supplied.persistent(); }

    /** Whether values are stored behind their headers. */
    boolean hasHeaders() { return format == DslStoreFormat.HEADERS; }

    /** The format, less what the store beneath was not made to keep. */
    DslStoreFormat kept() {
        DslStoreFormat keeps = shape.keeps();
        if (supplied != null) {
            keeps = supplied instanceof HeadersBytesStore ? DslStoreFormat.HEADERS : supplied instanceof TimestampedBytesStore ? DslStoreFormat.TIMESTAMPED : DslStoreFormat.PLAIN;
        }
        return persistent() && keeps.compareTo(format) < 0 ? keeps : format;
    }
}
