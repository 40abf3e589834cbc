package dev.millrace.streams.internal.dsl;

import dev.millrace.streams.StreamsConfig;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** The values of {@code topology.optimization}. */
public enum Optimization {
    REUSE_KTABLE_SOURCE_TOPICS,
    MERGE_REPARTITION_TOPICS,
    SINGLE_STORE_SELF_JOIN;

    public static Set<Optimization> parse(@Nullable Object setting) {
        String text = setting == null
                ? StreamsConfig.NO_OPTIMIZATION
                : setting.toString().strip();
        if (text.equals(StreamsConfig.OPTIMIZE)) {
            return EnumSet.allOf(Optimization.class);
        }
        Set<Optimization> chosen = EnumSet.noneOf(Optimization.class);
        if (!text.equals(StreamsConfig.NO_OPTIMIZATION)) {
            for (String part : text.split(",", -1)) {
                chosen.add(Stream.of(values())
                        .filter(known -> known.toString().equals(part.strip()))
                        .findFirst()
                        .orElseThrow(() -> new ConfigException(
                                StreamsConfig.TOPOLOGY_OPTIMIZATION_CONFIG,
                                setting,
                                "Use \"none\", \"all\", or a list of some of " + List.of(values()) + ".")));
            }
        }
        return chosen;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '.');
    }
}
