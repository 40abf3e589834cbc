package dev.millrace.streams.internal.task;

import java.nio.ByteBuffer;
import java.util.Base64;

/**
 * The text that goes with a committed offset, in Kafka Streams' format: Base64 of a version byte and the partition's
 * highest processed timestamp.
 */
final class OffsetMetadata {
    static final long UNKNOWN_TIME = -1;

    private static final byte VERSION = 2;
    private static final int SIZE = 1 + Long.BYTES;

    private OffsetMetadata() {}

    static String encode(long partitionTime) {
        return Base64.getEncoder()
                .encodeToString(ByteBuffer.allocate(SIZE)
                        .put(VERSION)
                        .putLong(partitionTime)
                        .array());
    }

    /** Other tools write what they like here, so text that is not ours means an unknown time. */
    static long partitionTime(String metadata) {
        byte[] bytes;
        try {
            bytes = Base64.getDecoder().decode(metadata);
        } catch (IllegalArgumentException notBase64) {
            return UNKNOWN_TIME;
        }
        boolean readable = bytes.length >= SIZE && bytes[0] >= 1 && bytes[0] <= VERSION;
        return readable ? Math.max(UNKNOWN_TIME, ByteBuffer.wrap(bytes).getLong(1)) : UNKNOWN_TIME;
    }
}
