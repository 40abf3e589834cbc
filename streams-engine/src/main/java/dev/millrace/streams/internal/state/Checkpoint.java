package dev.millrace.streams.internal.state;

import java.nio.ByteBuffer;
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
 */
record Checkpoint(
        byte layout, Uuid topicId, long offset, long caughtUpMs, long storeTime, long segmentMs, int sequence) {
    static final long UNCLEAN = -1;
    static final int SIZE = 1 + 6 * Long.BYTES + Integer.BYTES;

    /** Null if there is no note, or only part of one. */
    static @Nullable Checkpoint decode(byte @Nullable [] bytes) {
        if (bytes == null || bytes.length != SIZE) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(bytes);
        return new Checkpoint(
                in.get(),
                new Uuid(in.getLong(), in.getLong()),
                in.getLong(),
                in.getLong(),
                in.getLong(),
                in.getLong(),
                in.getInt());
    }

    byte[] encode() {
        return ByteBuffer.allocate(SIZE)
                .put(layout)
                .putLong(topicId.getMostSignificantBits())
                .putLong(topicId.getLeastSignificantBits())
                .putLong(offset)
                .putLong(caughtUpMs)
                .putLong(storeTime)
                .putLong(segmentMs)
                .putInt(sequence)
                .array();
    }
}
