package dev.millrace.streams.internal.core;

import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** Copies of what a serializer or a processor may go on to change, for records that wait before they are sent. */
public final class Copies {
    /** About what a record's objects take beside its key and value, and a header's. */
    private static final int RECORD_BYTES = 160;

    private static final int HEADER_BYTES = 64;

    private Copies() {}

    public static byte @Nullable [] of(byte @Nullable [] bytes) {
        return bytes == null ? null : bytes.clone();
    }

    /** Read-only if there are none. */
    public static Headers of(Headers headers) {
        if (!headers.iterator().hasNext()) {
            return InFlight.NO_HEADERS;
        }
        Headers own = new RecordHeaders();
        for (Header header : headers) {
            own.add(header.key(), of(header.value()));
        }
        return own;
    }

    /** About how much heap a waiting record takes. */
    public static long heapBytes(byte @Nullable [] key, byte @Nullable [] value, Headers headers) {
        long bytes = RECORD_BYTES + lengthOf(key) + lengthOf(value);
        for (Header header : headers) {
            bytes += HEADER_BYTES + header.key().length() + lengthOf(header.value());
        }
        return bytes;
    }

    private static long lengthOf(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }
}
