package dev.millrace.streams.internal.plan;

import dev.millrace.streams.SerdeCatalog;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.core.Codec;
import dev.millrace.streams.internal.core.Origin;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/** Settles the serdes of one plan, and collects the gaps so that the user hears of all at once. */
final class Codecs {
    private final StreamsConfig config;
    private final @Nullable SerdeCatalog catalog;
    private final Set<String> gaps = new LinkedHashSet<>();

    /** A topic or a store, and how code gives it serdes. */
    record Site(SerdeCatalog.Place place, String name, Origin origin, String inCode) {
        @Override
        public String toString() {
            return "%s \"%s\"".formatted(place.name().toLowerCase(Locale.ROOT), name);
        }
    }

    Codecs(StreamsConfig config) {
        this.config = config;
        this.catalog = config.serdeCatalog();
    }

    @SuppressWarnings("unchecked") // A serde of the wrong type is reported by its codec, at the first record.
    Codec<Object> settle(SerdePair serdes, boolean isKey, Site site) {
        String setting = catalog != null
                ? catalog.setting(site.place(), site.name(), isKey)
                : isKey ? StreamsConfig.DEFAULT_KEY_SERDE_CLASS_CONFIG : StreamsConfig.DEFAULT_VALUE_SERDE_CLASS_CONFIG;
        SerdeChoice choice = isKey ? serdes.key() : serdes.value();
        SerdeChoice.Found given = choice.find(config, isKey);
        String remedy = given != null && !given.catalogued()
                ? "Give another in %s.".formatted(site.inCode())
                : "Give one in %s, or set %s.".formatted(site.inCode(), setting);
        String subject = "The %s of %s (%s)".formatted(isKey ? "keys" : "values", site, site.origin());
        Codec.Usage usage = new Codec.Usage(site.toString(), isKey, site.origin(), remedy);
        SerdeChoice.Found found = choice.findOrDefault(config, isKey);
        if (found == null) {
            gaps.add(subject + " have no serde. " + remedy);
            return new Codec<>(null, null, usage);
        }
        String objection = catalog == null ? null : catalog.objection(site.place(), site.name(), isKey, found.serde());
        if (objection != null) {
            gaps.add(subject + " have a serde that cannot serve there. " + objection + " " + remedy);
        }
        return Codec.of((Serde<Object>) found.serde(), usage);
    }

    void requireComplete() {
        if (!gaps.isEmpty()) {
            String all = String.join("\n", gaps);
            throw new StreamsException(all, new ConfigException(all));
        }
    }
}
