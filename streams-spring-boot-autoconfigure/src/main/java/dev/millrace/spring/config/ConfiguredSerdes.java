package dev.millrace.spring.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.spring.config.Target.SerdeOf;
import dev.millrace.streams.SerdeCatalog;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.support.serializer.JacksonJsonSerde;

/** One topology's serdes from {@code streams.serdes}. Every thread that plans the topology calls it. */
public final class ConfiguredSerdes implements SerdeCatalog {
    private final String prefix;
    private final Places places;
    private final Map<Target, Supplier<Serde<?>>> entries;
    private final Map<SerdeOf, Serde<?>> settled = new ConcurrentHashMap<>();

    /** The prefix is that under which the user had best set this topology's keys. */
    ConfiguredSerdes(String prefix, Places places, Map<Target, Supplier<Serde<?>>> entries) {
        this.prefix = prefix;
        this.places = places;
        this.entries = Map.copyOf(entries);
    }

    @Override
    public @Nullable Serde<?> serde(Place place, String name, boolean isKey) {
        return entry(new SerdeOf(place, name, isKey));
    }

    @Override
    public @Nullable Serde<?> defaultSerde(boolean isKey) {
        return entry(new Target.Single(isKey ? Key.KEY_SERDE : Key.VALUE_SERDE));
    }

    @Override
    public String setting(Place place, String name, boolean isKey) {
        return prefix + new SerdeOf(place, name, isKey).path();
    }

    @Override
    public @Nullable String objection(Place place, String name, boolean isKey, Serde<?> serde) {
        settled.put(new SerdeOf(place, name, isKey), serde);
        boolean cannotRead = serde instanceof JsonSerde json
                ? !json.hasType() && (place == Place.STORE || places.reads(name))
                : place == Place.STORE && needsTypeHeader(serde, name);
        return cannotRead
                ? "Its JSON serde has no type to read the bytes as: name one, as in json:com.acme.Order."
                : null;
    }

    /** The serde that the last plan gave a topic or a store, whether the code or a setting chose it. */
    public @Nullable Serde<?> settledFor(Place place, String name, boolean isKey) {
        return settled.get(new SerdeOf(place, name, isKey));
    }

    private @Nullable Serde<?> entry(Target target) {
        Supplier<Serde<?>> entry = entries.get(target);
        return entry == null ? null : entry.get();
    }

    /** Spring Kafka's serde does not tell its type, but without one it refuses to read bytes that have no headers. */
    private static boolean needsTypeHeader(Serde<?> serde, String store) {
        if (!(serde instanceof JacksonJsonSerde)) {
            return false;
        }
        try {
            serde.deserializer().deserialize(store, "null".getBytes(UTF_8));
            return false;
        } catch (RuntimeException e) {
            return e instanceof IllegalStateException;
        }
    }
}
