package dev.millrace.streams.internal.plan;

import dev.millrace.streams.SerdeCatalog;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.core.Codec;
import dev.millrace.streams.internal.core.Origin;
import dev.millrace.streams.internal.operator.Encoding;
import java.util.function.UnaryOperator;

/**
 * A serde that an operator uses itself. The planner checks that there is one, and each task settles its own.
 *
 * @param topic makes what the serde is told that it serves, of the application's id
 */
public record Need<T>(
        SerdePair serdes,
        boolean isKey,
        SerdeCatalog.Place place,
        String name,
        UnaryOperator<String> topic,
        Origin origin,
        String inCode)
        implements Encoding.Recipe<T> {
    @Override
    @SuppressWarnings("unchecked") // A serde of the wrong type is reported by its codec, at the first record.
    public Encoding<T> open(StreamsConfig config) {
        return new Encoding<>(topic.apply(config.applicationId()), (Codec<T>) settle(new Codecs(config)));
    }

    Codec<Object> settle(Codecs codecs) {
        return codecs.settle(serdes, isKey, new Codecs.Site(place, name, origin, inCode));
    }
}
