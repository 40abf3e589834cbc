package dev.millrace.streams.internal.cluster;

import java.util.Map;

/**
 * What the set-up found and made.
 *
 * @param tombstoneRetentionMs each changelog's {@code delete.retention.ms}
 * @param maxMessageBytes the lowest {@code max.message.bytes} among the topics that are known to be written
 * @param writtenPartitions how many partitions those topics have
 */
public record Topics(
        Layout layout, Map<String, Long> tombstoneRetentionMs, int maxMessageBytes, int writtenPartitions) {}
