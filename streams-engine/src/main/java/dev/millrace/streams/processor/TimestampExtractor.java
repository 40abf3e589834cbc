package dev.millrace.streams.processor;

import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Gives each input record its event time. */
@FunctionalInterface
public interface TimestampExtractor {
    /**
     * Returns milliseconds since the epoch, or a negative number to drop the record.
     *
     * @param partitionTime the highest time extracted from this partition so far, or -1
     */
    long extract(ConsumerRecord<Object, Object> record, long partitionTime);
}
