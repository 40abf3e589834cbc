package dev.millrace.streams.processor;

import dev.millrace.streams.errors.StreamsException;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Takes the record's own timestamp, or else the highest that its partition has had. */
public class UsePartitionTimeOnInvalidTimestamp extends ExtractRecordMetadataTimestamp {
    @Override
    public long onInvalidTimestamp(ConsumerRecord<Object, Object> record, long recordTimestamp, long partitionTime) {
        if (partitionTime < 0) {
            throw new StreamsException("The record has no timestamp, and neither had any before it in its partition."
                    + " Correct its producer, or choose another extractor.");
        }
        return partitionTime;
    }
}
