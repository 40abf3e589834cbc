package dev.millrace.streams.internal.plan;

import dev.millrace.streams.SerdeCatalog;
import dev.millrace.streams.StreamsConfig;
import java.util.Collection;
import java.util.function.Function;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Where the serde of some keys or values may come from, in order of rank. The choice is made while planning, since the
 * catalog and the defaults come with the settings.
 */
@FunctionalInterface
public interface SerdeChoice {
    /** Leaves it to the default. */
    SerdeChoice NONE = (config, isKey) -> null;

    /** A serde, whether the catalog gave it, and whether it is one of windowed keys. */
    record Found(Serde<?> serde, boolean catalogued, boolean ofWindows) {
        Found(Serde<?> serde, boolean catalogued) {
            this(serde, catalogued, false);
        }
    }

    /** Null for the default. */
    @Nullable
    Found find(StreamsConfig config, boolean isKey);

    /** What the code gave, if anything. */
    static SerdeChoice of(@Nullable Serde<?> serde) {
        return serde == null ? NONE : (config, isKey) -> new Found(serde, false);
    }

    static <T> SerdeChoice reading(@Nullable Deserializer<T> deserializer) {
        return deserializer == null ? NONE : of(new Serdes.WrapperSerde<>(null, deserializer));
    }

    static <T> SerdeChoice writing(@Nullable Serializer<T> serializer) {
        return serializer == null ? NONE : of(new Serdes.WrapperSerde<>(serializer, null));
    }

    default SerdeChoice or(SerdeChoice next) {
        return (config, isKey) -> {
            Found found = find(config, isKey);
            return found != null ? found : next.find(config, isKey);
        };
    }

    /** This, or else the catalog's entry for any of these topics. */
    default SerdeChoice orTopic(Collection<String> topics) {
        return topics.stream()
                .map(topic -> entry(SerdeCatalog.Place.TOPIC, topic))
                .reduce(this, SerdeChoice::or);
    }

    /** This, or else the catalog's entry for the store. */
    default SerdeChoice orStore(String store) {
        return or(entry(SerdeCatalog.Place.STORE, store));
    }

    /**
     * For the places where Kafka Streams forgets what the code gave and takes the default, so that its bytes are the
     * default's. There the code's serde counts only if there is no default, or none that can write windowed keys.
     */
    default SerdeChoice belowDefault() {
        return (config, isKey) -> {
            Found found = find(config, isKey);
            boolean yields = found != null
                    && !found.catalogued()
                    && config.hasDefaultSerde(isKey)
                    && !(found.ofWindows() && isKafkas(config.defaultKeySerde()));
            return yields ? null : found;
        };
    }

    /**
     * A serde of windowed keys that is built around the chosen one. Kafka Streams hands the windowed key itself to a
     * default serde, so a default is wrapped only where that cannot have worked.
     */
    default SerdeChoice windowed(Function<Serde<?>, Serde<?>> wrapper) {
        return (config, isKey) -> {
            Found inner = findOrDefault(config, isKey);
            return inner != null
                            && (find(config, isKey) != null || config.serdeCatalog() != null || isKafkas(inner.serde()))
                    ? new Found(wrapper.apply(inner.serde()), inner.catalogued(), true)
                    : null;
        };
    }

    /** A serde that is built around the chosen one, be that the default. */
    default SerdeChoice inside(Function<Serde<?>, Serde<?>> wrapper) {
        return (config, isKey) -> {
            Found inner = findOrDefault(config, isKey);
            return inner == null ? null : new Found(wrapper.apply(inner.serde()), inner.catalogued());
        };
    }

    /** Null if there is no default either. */
    default @Nullable Found findOrDefault(StreamsConfig config, boolean isKey) {
        Found found = find(config, isKey);
        if (found != null || !config.hasDefaultSerde(isKey)) {
            return found;
        }
        return new Found(isKey ? config.defaultKeySerde() : config.defaultValueSerde(), false);
    }

    private static boolean isKafkas(Serde<?> serde) {
        return serde.getClass().getEnclosingClass() == Serdes.class;
    }

    private static SerdeChoice entry(SerdeCatalog.Place place, String name) {
        return (config, isKey) -> {
            SerdeCatalog catalog = config.serdeCatalog();
            Serde<?> serde = catalog == null ? null : catalog.serde(place, name, isKey);
            return serde == null ? null : new Found(serde, true);
        };
    }
}
