package dev.millrace.streams.internal.format;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What a left row tells the task that has its foreign key.
 *
 * @param hash of the left value, by which a stale answer is known; null for a deleted row
 * @param partition of the left row, or -1 in the oldest version of the format
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Subscription(byte instruction, byte @Nullable [] hash, byte[] primaryKey, int partition) {
    public static final byte LEAVE = 0;
    public static final byte LEAVE_AND_ANSWER_NULL = 1;
    public static final byte JOIN_AND_ANSWER = 2;
    public static final byte JOIN_AND_ANSWER_IF_FOUND = 3;

    static final int NO_HASH = 0x80;

    private static final int VERSION = 1;

    public static Subscription read(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        int version = Fields.version(in.get() & ~NO_HASH & 0xff, VERSION, "foreign-key subscription");
        byte instruction = in.get();
        byte[] hash = (bytes[0] & NO_HASH) == 0 ? Fields.take(in, Murmur3.BYTES) : null;
        byte[] primaryKey = Fields.take(in, in.remaining() - (version == 0 ? 0 : Integer.BYTES));
        return new Subscription(instruction, hash, primaryKey, version == 0 ? -1 : in.getInt());
    }

    /** The key in the subscription store. With an empty primary key, it is the prefix of all subscribers' keys. */
    public static byte[] storeKey(byte[] foreignKey, byte[] primaryKey) {
        return ByteBuffer.allocate(Integer.BYTES + foreignKey.length + primaryKey.length)
                .putInt(foreignKey.length)
                .put(foreignKey)
                .put(primaryKey)
                .array();
    }

    public byte[] bytes() {
        ByteBuffer out = ByteBuffer.allocate(2 + Fields.length(hash) + primaryKey.length + Integer.BYTES);
        out.put((byte) (hash == null ? VERSION | NO_HASH : VERSION)).put(instruction);
        return Fields.put(out, hash).put(primaryKey).putInt(partition).array();
    }
}
