package dev.millrace.streams.internal.format;

import dev.millrace.streams.internal.core.Change;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;

/** A row that leaves a group, one that enters it, or both. The last byte says which. */
public final class Regrouping<V> implements Serializer<Change<V>>, Deserializer<Change<V>> {
    private static final int OLD = 0;
    private static final int NEW = 1;
    private static final int BOTH = 2;

    /** So much higher are the forms that have one more byte, of no use here, before the last. */
    private static final int FLAGGED = 3;

    private final Serializer<V> serializer;
    private final Deserializer<V> deserializer;

    private Regrouping(Serde<V> inner) {
        this.serializer = inner.serializer();
        this.deserializer = inner.deserializer();
    }

    public static <V> Serde<Change<V>> around(Serde<V> inner) {
        Regrouping<V> both = new Regrouping<>(inner);
        return Serdes.serdeFrom(both, both);
    }

    @Override
    public byte[] serialize(String topic, Change<V> change) {
        return serialize(topic, new RecordHeaders(), change);
    }

    @Override
    public byte[] serialize(String topic, Headers headers, Change<V> change) {
        byte[] entering = change.newValue() == null ? null : serializer.serialize(topic, headers, change.newValue());
        byte[] leaving = change.oldValue() == null ? null : serializer.serialize(topic, headers, change.oldValue());
        int form = entering == null ? OLD : leaving == null ? NEW : BOTH;
        int length = Fields.length(entering);
        ByteBuffer out = ByteBuffer.allocate(
                (form == BOTH ? Fields.varintSize(length) : 0) + length + Fields.length(leaving) + 1);
        if (form == BOTH) {
            Fields.putVarint(out, length);
        }
        return Fields.put(Fields.put(out, entering), leaving).put((byte) form).array();
    }

    @Override
    public Change<V> deserialize(String topic, byte[] bytes) {
        return deserialize(topic, new RecordHeaders(), bytes);
    }

    @Override
    public Change<V> deserialize(String topic, Headers headers, byte[] bytes) {
        int last = Fields.version(bytes[bytes.length - 1], FLAGGED + BOTH, "regrouped row");
        ByteBuffer in = ByteBuffer.wrap(bytes, 0, bytes.length - (last < FLAGGED ? 1 : 2));
        // A deserializer may remove the headers that it reads, and the second value needs them too.
        V entering = last % FLAGGED == BOTH
                ? deserializer.deserialize(topic, new RecordHeaders(headers), Fields.take(in, Fields.takeVarint(in)))
                : null;
        V rest = deserializer.deserialize(topic, headers, Fields.take(in, in.remaining()));
        return last % FLAGGED == NEW ? new Change<>(rest, null) : new Change<>(entering, rest);
    }

    @Override
    public void configure(Map<String, ?> configs, boolean isKey) {
        // The inner serde is configured already.
    }

    @Override
    public void close() {
        // The inner serde is the user's to close.
    }
}
