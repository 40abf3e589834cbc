package dev.millrace.streams.internal.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;

/** A dead letter that its topic refuses would stop the application at the very record that it is meant to get past. */
final class DeadLetters {
    private static final String PREFIX = "__streams.errors.";

    private DeadLetters() {}

    /** The letter with a timestamp that the topic takes, and with as little left out as its size limit allows. */
    static ProducerRecord<byte[], byte[]> fitted(
            ProducerRecord<byte[], byte[]> letter, Output.Destination topic, long nowMs) {
        long timestamp = requireNonNullElse(letter.timestamp(), nowMs);
        byte[] value = letter.value();
        Headers headers = new RecordHeaders(letter.headers());
        if (topic.objection(letter.key(), value, timestamp, headers) instanceof RecordTooLargeException) {
            headers.remove(PREFIX + "stacktrace").remove(PREFIX + "message");
        }
        if (topic.objection(letter.key(), value, timestamp, headers) instanceof RecordTooLargeException) {
            value = null;
            headers = new RecordHeaders(letter.headers()).add(PREFIX + "omitted", "value".getBytes(UTF_8));
        }
        if (topic.objection(letter.key(), value, timestamp, headers) instanceof InvalidTimestampException) {
            timestamp = nowMs;
        }
        return new ProducerRecord<>(letter.topic(), null, timestamp, letter.key(), value, headers);
    }
}
