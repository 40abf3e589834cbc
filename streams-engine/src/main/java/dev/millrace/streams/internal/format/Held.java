package dev.millrace.streams.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Released;
import dev.millrace.streams.internal.core.Releaser;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * A record in a suppression's or a grace period's buffer, with where it came from.
 *
 * @param prior the key's value before it entered the buffer
 * @param old its value before the latest change
 * @param since the time from which it waits
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Held(
        long timestamp,
        long offset,
        String topic,
        int partition,
        Headers headers,
        byte @Nullable [] prior,
        byte @Nullable [] old,
        byte @Nullable [] value,
        long since) {
    private static final int OLD_IS_PRIOR = -2;
    private static final int FIXED_BYTES = 3 * Long.BYTES + 6 * Integer.BYTES;

    /** For the record in hand. The format has no way to say that a punctuation has no topic, so its topic is empty. */
    public static Held of(
            InFlight record,
            long timestamp,
            Headers headers,
            byte @Nullable [] prior,
            byte @Nullable [] old,
            byte @Nullable [] value,
            long since) {
        TopicPartition source = record.partition;
        return new Held(
                timestamp,
                record.offset,
                source == null ? "" : source.topic(),
                source == null ? -1 : source.partition(),
                headers,
                prior,
                old,
                value,
                since);
    }

    public static Held read(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        long timestamp = in.getLong();
        long offset = in.getLong();
        String topic = text(in);
        int partition = in.getInt();
        int count = in.getInt();
        Headers headers = count <= 0 ? InFlight.NO_HEADERS : new RecordHeaders();
        for (int i = 0; i < count; i++) {
            headers.add(text(in), Fields.takeSized(in));
        }
        byte[] prior = Fields.takeSized(in);
        int oldLength = in.getInt();
        byte[] old = oldLength == OLD_IS_PRIOR ? prior : oldLength < 0 ? null : Fields.take(in, oldLength);
        return new Held(timestamp, offset, topic, partition, headers, prior, old, Fields.takeSized(in), in.getLong());
    }

    public byte[] bytes() {
        byte[] name = topic.getBytes(UTF_8);
        Header[] all = headers.toArray();
        boolean same = old != null && Arrays.equals(old, prior);
        int size = FIXED_BYTES + name.length + valueBytes();
        for (Header header : all) {
            size += 2 * Integer.BYTES + Utils.utf8Length(header.key()) + Fields.length(header.value());
        }
        ByteBuffer out = ByteBuffer.allocate(size).putLong(timestamp).putLong(offset);
        Fields.putSized(out, name).putInt(partition).putInt(all.length);
        for (Header header : all) {
            Fields.putSized(Fields.putSized(out, header.key().getBytes(UTF_8)), header.value());
        }
        Fields.putSized(out, prior);
        if (same) {
            out.putInt(OLD_IS_PRIOR);
        } else {
            Fields.putSized(out, old);
        }
        return Fields.putSized(out, value).putLong(since).array();
    }

    /** What it counts for against a buffer's limit, without its key: its fields, less their lengths. */
    public long weight() {
        long weight = 3L * Long.BYTES + Integer.BYTES + topic.length() + valueBytes();
        for (Header header : headers) {
            weight += header.key().length() + Fields.length(header.value());
        }
        return weight;
    }

    /** Makes it the record in hand while the action hands it on. */
    public void release(String store, byte[] key, Releaser releaser, InFlight record, Runnable handOn) {
        InFlight interrupted = record.copy();
        record.set(topic.isEmpty() ? null : new TopicPartition(topic, partition), offset, timestamp, headers);
        try {
            releaser.release(new Released(store, key, value, timestamp, headers), handOn);
        } finally {
            record.set(interrupted);
        }
    }

    private int valueBytes() {
        return Fields.length(prior) + (Arrays.equals(old, prior) ? 0 : Fields.length(old)) + Fields.length(value);
    }

    private static String text(ByteBuffer in) {
        return new String(Fields.take(in, in.getInt()), UTF_8);
    }
}
