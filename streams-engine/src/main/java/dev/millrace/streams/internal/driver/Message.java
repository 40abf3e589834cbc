package dev.millrace.streams.internal.driver;

import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/** A record in one of the test driver's topics. A long test keeps a great many, so it is small. */
public final class Message {
    final int partition;
    /** Set when the record enters its topic. */
    long offset;

    private final long timestamp;
    private final byte @Nullable [] key;
    private final byte @Nullable [] value;
    private final Header[] headers;

    Message(int partition, byte @Nullable [] key, byte @Nullable [] value, long timestamp, Headers headers) {
        this.partition = partition;
        this.timestamp = timestamp;
        this.key = copy(key);
        this.value = copy(value);
        this.headers = headers.toArray();
    }

    public long timestamp() {
        return timestamp;
    }

    /** A copy, as a deserializer may change what it is given. */
    public byte @Nullable [] key() {
        return copy(key);
    }

    /** A copy too. */
    public byte @Nullable [] value() {
        return copy(value);
    }

    /** A copy too. */
    public Headers headers() {
        return headers.length == 0 ? new RecordHeaders() : new RecordHeaders(headers);
    }

    ConsumerRecord<byte[], byte[]> asRead(String topic) {
        return new ConsumerRecord<>(
                topic,
                partition,
                offset,
                timestamp,
                TimestampType.CREATE_TIME,
                key == null ? -1 : key.length,
                value == null ? -1 : value.length,
                key(),
                value(),
                headers(),
                Optional.empty());
    }

    private static byte @Nullable [] copy(byte @Nullable [] bytes) {
        if (bytes == null) {
            return null;
        }
        // Until the JIT's last tier has compiled it, clone() is a call into the JVM.
        byte[] copy = new byte[bytes.length];
        System.arraycopy(bytes, 0, copy, 0, bytes.length);
        return copy;
    }
}
