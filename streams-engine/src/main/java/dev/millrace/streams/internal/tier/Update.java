package dev.millrace.streams.internal.tier;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * A key's last write since it was last emitted, with what is known of the record that made it.
 *
 * @param oldValue null also where old values are not kept
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Update(
        Stored now,
        byte @Nullable [] oldValue,
        Headers headers,
        @Nullable TopicPartition source,
        long offset,
        @Nullable ConsumerRecord<byte[], byte[]> raw) {}
