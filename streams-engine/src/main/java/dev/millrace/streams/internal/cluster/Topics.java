package dev.millrace.streams.internal.cluster;

import java.util.Map;

/**
 * What the set-up found and made.
 *
 * @param tombstoneRetentionMs each changelog's {@code delete.retention.ms}
 * @param maxMessageBytes the {@code max.message.bytes} of each topic that is known to be written, where we may read it
 * @param writtenPartitions how many partitions those topics have
 */
public record Topics(
        Layout layout,
        Map<String, Long> tombstoneRetentionMs,
        Map<String, Integer> maxMessageBytes,
        int writtenPartitions) {
    public int lowestMaxMessageBytes() {
        return maxMessageBytes.values().stream().min(Integer::compare).orElse(Integer.MAX_VALUE);
    }
}
