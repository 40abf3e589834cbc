package dev.millrace.streams.internal.state;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * The note that goes to disk after a store's data, and says what that data is.
 *
 * @param layout the kind of store, in upper case if its values have headers
 * @param offset the data reflects every record of the changelog below it; {@link #UNCLEAN} if it cannot be trusted
 * @param caughtUpMs when the store last reflected the whole changelog
 * @param storeTime the clock of a store whose entries expire
 * @param segmentMs the span of time in each of its segments
 * @param commit the number of the last commit that wrote a store with no changelog
 */
record Checkpoint(
        byte layout,
        Uuid topicId,
        long offset,
        long caughtUpMs,
        long storeTime,
        long segmentMs,
        int sequence,
        long commit) {
    static final long UNCLEAN = -1;
    private static final byte VERSION = 1;
    private static final int SIZE = 2 + 7 * Long.BYTES + 2 * Integer.BYTES;

    /** Null if there is no note, or it is damaged or of another version. */
    static @Nullable Checkpoint decode(byte @Nullable [] bytes) {
        if (bytes == null || bytes.length != SIZE) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(bytes);
        if (in.get() != VERSION || in.getInt(SIZE - Integer.BYTES) != checksum(bytes)) {
            return null;
        }
        return new Checkpoint(
                in.get(),
                new Uuid(in.getLong(), in.getLong()),
                in.getLong(),
                in.getLong(),
                in.getLong(),
                in.getLong(),
                in.getInt(),
                in.getLong());
    }

    byte[] encode() {
        ByteBuffer out = ByteBuffer.allocate(SIZE)
                .put(VERSION)
                .put(layout)
                .putLong(topicId.getMostSignificantBits())
                .putLong(topicId.getLeastSignificantBits())
                .putLong(offset)
                .putLong(caughtUpMs)
                .putLong(storeTime)
                .putLong(segmentMs)
                .putInt(sequence)
                .putLong(commit);
        return out.putInt(checksum(out.array())).array();
    }

    /** Whether the note is of a store that has a changelog. */
    static boolean isOfLoggedStore(byte[] note) {
        Checkpoint found = decode(note);
        return found != null && !found.topicId.equals(Uuid.ZERO_UUID);
    }

    private static int checksum(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, SIZE - Integer.BYTES);
        return (int) crc.getValue();
    }
}
