package dev.millrace.streams.state;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Marks a store of bytes whose values start with headers: their size as a varint, then their bytes. */
public interface HeadersBytesStore {
    /** Puts empty headers in front of a value. Null stays null. */
    static byte @Nullable [] convertToHeaderFormat(byte @Nullable [] value) {
        return value == null
                ? null
                : ByteBuffer.allocate(1 + value.length).put((byte) 0).put(value).array();
    }

    /** Puts empty headers and the unknown timestamp in front of a value. Null stays null. */
    static byte @Nullable [] convertFromPlainToHeaderFormat(byte @Nullable [] value) {
        return convertToHeaderFormat(TimestampedBytesStore.convertToTimestampedFormat(value));
    }
}
