package dev.millrace.streams.internal.driver;

import dev.millrace.streams.internal.core.Copies;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/** A record in one of the test driver's topics. */
public final class Message {
    public final long timestamp;
    public final byte @Nullable [] key;
    public final byte @Nullable [] value;

    final int partition;
    final Header[] headers;
    /** Set when the record enters its topic. */
    long offset;

    Message(int partition, byte @Nullable [] key, byte @Nullable [] value, long timestamp, Header[] headers) {
        this.partition = partition;
        this.timestamp = timestamp;
        this.key = key;
        this.value = value;
        this.headers = headers;
    }

    /** A copy. */
    public Headers headers() {
        return headers.length == 0 ? new RecordHeaders() : new RecordHeaders(headers);
    }

    /** With copies of the bytes, since a deserializer may change what it is given. */
    ConsumerRecord<byte[], byte[]> asRead(String topic) {
        return new ConsumerRecord<>(
                topic,
                partition,
                offset,
                timestamp,
                TimestampType.CREATE_TIME,
                key == null ? -1 : key.length,
                value == null ? -1 : value.length,
                Copies.of(key),
                Copies.of(value),
                headers(),
                Optional.empty());
    }
}
