package dev.millrace.streams.internal.cluster;

import java.util.Map;

/**
 * What the set-up found and made.
 *
 * @param tombstoneRetentionMs each changelog's {@code delete.retention.ms}
 * @param limits of each topic that is known to be written
 * @param writtenPartitions how many partitions those topics have
 */
public record Topics(
        Layout layout, Map<String, Long> tombstoneRetentionMs, Map<String, Limits> limits, int writtenPartitions) {
    public int lowestMaxMessageBytes() {
        return limits.values().stream().mapToInt(Limits::maxBytes).min().orElse(Integer.MAX_VALUE);
    }
}
