package dev.millrace.streams.internal.cluster;

import java.util.Map;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/**
 * What a topic asks of a record. The broker's own refusal would fail the record's whole batch, and doom the transaction.
 *
 * @param needsKey as a compacted topic does
 * @param maxAheadMs how far in the future a timestamp may lie
 */
public record Limits(int maxBytes, boolean needsKey, long maxAheadMs) {
    public static final Limits UNKNOWN = new Limits(Integer.MAX_VALUE, false, Long.MAX_VALUE);

    static Limits of(Map<String, String> settings) {
        boolean ownTime = "CreateTime".equals(settings.get(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG));
        String ahead = ownTime ? settings.get(TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG) : null;
        String size = settings.get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG);
        return new Limits(
                size == null ? UNKNOWN.maxBytes : Integer.parseInt(size),
                settings.getOrDefault(TopicConfig.CLEANUP_POLICY_CONFIG, "")
                        .contains(TopicConfig.CLEANUP_POLICY_COMPACT),
                ahead == null ? UNKNOWN.maxAheadMs : Long.parseLong(ahead));
    }

    public Limits withMaxBytes(int bytes) {
        return new Limits(bytes, needsKey, maxAheadMs);
    }

    /** Why a record of this size would be refused, or null.  The clock is read only for a time too far beyond the recent one. */
    public @Nullable KafkaException objection(long bytes, boolean hasKey, long timestamp, long recentMs) {
        if (bytes > maxBytes) {
            return new RecordTooLargeException(
                    "It has about %d bytes, but max.request.size and the topic's max.message.bytes allow %d."
                            .formatted(bytes, maxBytes));
        }
        if (needsKey && !hasKey) {
            return new InvalidRecordException("It has no key, which a compacted topic needs.");
        }
        if (timestamp - recentMs > maxAheadMs && timestamp - System.currentTimeMillis() > maxAheadMs) {
            return new InvalidTimestampException(
                    "Its timestamp lies further ahead than the topic's message.timestamp.after.max.ms of %d."
                            .formatted(maxAheadMs));
        }
        return null;
    }
}
