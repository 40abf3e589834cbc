package dev.millrace.streams.processor;

import dev.millrace.streams.errors.StreamsException;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Takes the record's own timestamp, and fails if it has none. This is the default. */
public class FailOnInvalidTimestamp extends ExtractRecordMetadataTimestamp {
    @Override
    public long onInvalidTimestamp(ConsumerRecord<Object, Object> record, long recordTimestamp, long partitionTime) {
        throw new StreamsException("The record's timestamp is " + recordTimestamp
                + ". Correct its producer, or choose another extractor, such as LogAndSkipOnInvalidTimestamp.");
    }
}
