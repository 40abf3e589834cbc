package dev.millrace.spring.config;

import dev.millrace.spring.StreamsSetupException;
import dev.millrace.spring.StreamsSetupException.Problem;
import dev.millrace.streams.Topology;
import dev.millrace.streams.errors.StreamsException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * A topology with all that it needs to run, on a cluster or in a test.
 *
 * @param origins where each of the settings came from
 * @param ownSettings those under {@code streams} that are set, and stand for no setting of the engine
 */
public record ConfiguredTopology(
        String name,
        Topology topology,
        Places places,
        Map<String, Object> settings,
        Map<String, String> origins,
        Map<String, Shown> ownSettings,
        ConfiguredSerdes serdes,
        Options options) {

    /** A setting's value, masked unless it is known to be no secret, and where it was set. */
    public record Shown(String value, String origin) {}

    /** The settings that the starter acts on itself. */
    public record Options(Duration stalledAfter, boolean gatesReadiness, Queries queries) {}

    /** The settings under {@code queries}. */
    public record Queries(
            Duration patience,
            @Nullable String secret,
            @Nullable String host,
            boolean readsStandbys) {
        /** Leaves out the secret. */
        @Override
        public String toString() {
            return "Queries[patience=" + patience + "]";
        }
    }

    /**
     * The topology with this bean name.
     *
     * @throws IllegalArgumentException if there is none
     */
    public static ConfiguredTopology named(List<ConfiguredTopology> all, String name) {
        return theOneWith(
                all, "bean name", name, topology -> topology.name.equals(name), topology -> Set.of(topology.name));
    }

    /**
     * The one topology that has a store or a topic.
     *
     * @param names what a topology has of this kind, for the message
     * @throws IllegalArgumentException if none has, or several
     */
    public static ConfiguredTopology theOneWith(
            List<ConfiguredTopology> all,
            String kind,
            String name,
            java.util.function.Predicate<ConfiguredTopology> has,
            Function<ConfiguredTopology, Set<String>> names) {
        List<ConfiguredTopology> found = all.stream().filter(has).toList();
        if (found.size() != 1) {
            throw new IllegalArgumentException(
                    found.isEmpty()
                            ? "No topology of %s has the %s \"%s\". There are %s."
                                    .formatted(
                                            all,
                                            kind,
                                            name,
                                            all.stream()
                                                    .flatMap(names.andThen(Set::stream))
                                                    .toList())
                            : "The %s \"%s\" fits the topologies %s. Give the topology too."
                                    .formatted(kind, name, found));
        }
        return found.get(0);
    }

    /**
     * Hands the topology and its settings to an engine's constructor.
     *
     * @throws StreamsSetupException if the engine refuses them
     */
    public <T> T open(BiFunction<Topology, Properties, T> engine) {
        Properties properties = new Properties();
        properties.putAll(settings);
        try {
            return engine.apply(topology, properties);
        } catch (ConfigException e) {
            throw refused(e, "Correct that setting, under streams or spring.kafka.");
        } catch (StreamsException e) {
            throw refused(e, "Make that change in the bean \"%s\" or its settings.".formatted(name));
        }
    }

    private StreamsSetupException refused(RuntimeException cause, String remedy) {
        return new StreamsSetupException(
                List.of(new Problem("The topology \"%s\" cannot run. %s".formatted(name, cause.getMessage()), remedy)),
                cause);
    }

    /** Leaves out the settings, which hold secrets. */
    @Override
    public String toString() {
        return name;
    }
}
