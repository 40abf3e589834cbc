package dev.millrace.streams.internal.format;

import java.nio.ByteBuffer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.jspecify.annotations.Nullable;

/**
 * The right row that a subscription is told of.
 *
 * @param partition where it is to go, which is not among its bytes; -1 if that is not known
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Answer(byte @Nullable [] hash, byte @Nullable [] value, int partition) {
    public static final Serde<Answer> SERDE =
            Serdes.serdeFrom((topic, answer) -> answer.bytes(), (topic, bytes) -> read(bytes));

    private static Answer read(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        Fields.version(in.get() & ~Subscription.NO_HASH & 0xff, 0, "foreign-key response");
        byte[] hash = (bytes[0] & Subscription.NO_HASH) == 0 ? Fields.take(in, Murmur3.BYTES) : null;
        return new Answer(hash, in.hasRemaining() ? Fields.take(in, in.remaining()) : null, -1);
    }

    private byte[] bytes() {
        ByteBuffer out = ByteBuffer.allocate(1 + Fields.length(hash) + Fields.length(value));
        out.put((byte) (hash == null ? Subscription.NO_HASH : 0));
        return Fields.put(Fields.put(out, hash), value).array();
    }
}
