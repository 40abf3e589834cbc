package dev.millrace.streams.internal.format;

import java.nio.ByteBuffer;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

/** Byte arrays inside a larger one. A sized field starts with its length, which is -1 for null. */
final class Fields {
    private Fields() {}

    static int length(byte @Nullable [] field) {
        return field == null ? 0 : field.length;
    }

    static ByteBuffer put(ByteBuffer out, byte @Nullable [] field) {
        return field == null ? out : out.put(field);
    }

    static ByteBuffer putSized(ByteBuffer out, byte @Nullable [] field) {
        return put(out.putInt(field == null ? -1 : field.length), field);
    }

    static byte[] take(ByteBuffer in, int length) {
        if (length < 0 || length > in.remaining()) {
            throw new SerializationException(
                    "A record of an internal topic is cut short. Only the application may write to its internal topics.");
        }
        byte[] field = new byte[length];
        in.get(field);
        return field;
    }

    static byte @Nullable [] takeSized(ByteBuffer in) {
        int length = in.getInt();
        return length == -1 ? null : take(in, length);
    }

    static int version(int found, int newest, String what) {
        if (found < 0 || found > newest) {
            throw new SerializationException(
                    "A %s has the format %d, but the newest that is known is %d. Only the application may write to its internal topics."
                            .formatted(what, found, newest));
        }
        return found;
    }

    /** A length as a zigzag varint: doubled, and then seven bits to a byte, lowest first. */
    static void putVarint(ByteBuffer out, int length) {
        long rest = 2L * length;
        for (; rest > 0x7f; rest >>>= 7) {
            out.put((byte) (rest | 0x80));
        }
        out.put((byte) rest);
    }

    static int varintSize(int length) {
        return (Integer.SIZE - Integer.numberOfLeadingZeros(length) + 7) / 7;
    }

    static int takeVarint(ByteBuffer in) {
        long doubled = 0;
        for (int shift = 0, part = 0x80; part >= 0x80; shift += 7) {
            part = in.get() & 0xff;
            doubled |= (long) (part & 0x7f) << shift;
        }
        return (int) (doubled >>> 1);
    }
}
