package dev.millrace.streams.internal.state;

import java.nio.ByteBuffer;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * The note that goes to disk after a store's data, and says what that data is.
 *
 * @param offset the data reflects every record of the changelog below it; {@link #UNCLEAN} if it cannot be trusted
 * @param caughtUpMs when the store last reflected the whole changelog
 * @param storeTime a window store's clock
 */
record Checkpoint(Uuid topicId, long offset, long caughtUpMs, long storeTime, int sequence) {
    static final long UNCLEAN = -1;

    private static final int SIZE = 5 * Long.BYTES + Integer.BYTES;

    static Checkpoint decode(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        return new Checkpoint(
                new Uuid(in.getLong(), in.getLong()), in.getLong(), in.getLong(), in.getLong(), in.getInt());
    }

    byte[] encode() {
        return ByteBuffer.allocate(SIZE)
                .putLong(topicId.getMostSignificantBits())
                .putLong(topicId.getLeastSignificantBits())
                .putLong(offset)
                .putLong(caughtUpMs)
                .putLong(storeTime)
                .putInt(sequence)
                .array();
    }

    /**
     * Why the changelog cannot be replayed on top of this, or null if it can.
     *
     * @param exactlyOnce whether a commit marker follows the last record, which is then all that was missed
     */
    @Nullable
    String objection(Changelog.Bounds changelog, long nowMs, boolean exactlyOnce) {
        if (offset == UNCLEAN) {
            return "it may hold writes that were not committed";
        }
        if (!topicId.equals(changelog.topicId())) {
            return "its changelog topic was replaced";
        }
        if (offset < changelog.start() || offset > changelog.end()) {
            return "its changelog no longer has offset " + offset;
        }
        boolean missedAny = offset + (exactlyOnce ? 1 : 0) < changelog.end();
        return missedAny && nowMs - caughtUpMs >= changelog.tombstoneRetentionMs()
                ? "it is older than its changelog keeps tombstones"
                : null;
    }
}
