package dev.millrace.streams.internal.plan;

import java.util.Collection;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/** The choices for the keys and the values of one stream, topic or store. */
public record SerdePair(SerdeChoice key, SerdeChoice value) {
    public static final SerdePair NONE = new SerdePair(SerdeChoice.NONE, SerdeChoice.NONE);

    public static SerdePair of(@Nullable Serde<?> key, @Nullable Serde<?> value) {
        return new SerdePair(SerdeChoice.of(key), SerdeChoice.of(value));
    }

    public SerdePair or(SerdePair next) {
        return new SerdePair(key.or(next.key), value.or(next.value));
    }

    public SerdePair orTopic(Collection<String> topics) {
        return new SerdePair(key.orTopic(topics), value.orTopic(topics));
    }

    public SerdePair orStore(String store) {
        return new SerdePair(key.orStore(store), value.orStore(store));
    }

    public SerdePair belowDefault() {
        return new SerdePair(key.belowDefault(), value.belowDefault());
    }

    public SerdePair keyOnly() {
        return new SerdePair(key, SerdeChoice.NONE);
    }

    public SerdePair valueOnly() {
        return new SerdePair(SerdeChoice.NONE, value);
    }
}
