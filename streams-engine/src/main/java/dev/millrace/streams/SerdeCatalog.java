package dev.millrace.streams;

import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/**
 * Serdes that are chosen outside the code, by topic and by store. Give one under {@link
 * StreamsConfig#SERDE_CATALOG_CONFIG}. A serde in the code beats the catalog's entry, which beats what the DSL
 * inherited, which beats the default. The serdes that it returns are already configured.
 */
public interface SerdeCatalog {
    /** What a serde reads and writes. */
    enum Place {
        TOPIC,
        STORE
    }

    /** The serde for the keys or the values of one topic or store, or null. */
    @Nullable
    Serde<?> serde(Place place, String name, boolean isKey);

    /** The serde for keys or values that have no other, or null. */
    @Nullable
    Serde<?> defaultSerde(boolean isKey);

    /** The setting that would give this topic or store a serde, for error messages. */
    String setting(Place place, String name, boolean isKey);

    /**
     * Hears of the serde that the planner has settled on, wherever it came from.
     *
     * @return a sentence that says why it cannot serve there, or null if it can
     */
    default @Nullable String objection(Place place, String name, boolean isKey, Serde<?> serde) {
        return null;
    }
}
