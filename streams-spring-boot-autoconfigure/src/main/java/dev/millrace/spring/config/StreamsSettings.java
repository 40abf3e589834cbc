package dev.millrace.spring.config;

import dev.millrace.spring.StreamsSetupException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.util.PlaceholderResolutionException;

/** Everything under {@code streams}, with its keys and values checked. Names are checked once the topologies exist. */
public final class StreamsSettings {
    private static final String TOPOLOGIES = "topologies";

    private final ConfigurableEnvironment environment;
    private final Problems problems = new Problems();
    private final List<Setting> strongestFirst = new ArrayList<>();
    private final Set<List<Object>> taken = new HashSet<>();

    private StreamsSettings(ConfigurableEnvironment environment) {
        this.environment = environment;
        Line.allOf(environment).forEach(this::read);
    }

    /**
     * Reads the settings.
     *
     * @throws StreamsSetupException if a key is unknown or a value is malformed
     */
    public static StreamsSettings of(ConfigurableEnvironment environment) {
        StreamsSettings settings = new StreamsSettings(environment);
        settings.problems.throwIfAny();
        return settings;
    }

    /** Whether the dev broker is asked for. It overlooks mistakes, since it is needed before they can be reported. */
    public static boolean asksForDevBroker(ConfigurableEnvironment environment) {
        return new StreamsSettings(environment)
                .get(Key.DEV_BROKER_ENABLED, Boolean.class)
                .orElse(false);
    }

    /** The value directly under {@code streams}. */
    public <T> Optional<T> get(Key key, Class<T> type) {
        return strongestFirst.stream()
                .filter(setting ->
                        setting.topology() == null && setting.target().equals(new Target.Single(key)))
                .findFirst()
                .map(setting -> type.cast(setting.value()));
    }

    List<Setting> strongestFirst() {
        return strongestFirst;
    }

    private void read(Line line) {
        List<String> path = line.path();
        if (!path.get(0).equalsIgnoreCase(TOPOLOGIES)) {
            Target.of(path).ifPresentOrElse(target -> add(line, null, target), () -> refuse(line));
            return;
        }
        for (int end = 2; end < path.size(); end++) {
            Optional<Target> target = Target.of(path.subList(end, path.size()));
            if (target.isPresent()) {
                add(line, String.join(".", path.subList(1, end)), target.get());
                return;
            }
        }
        refuse(line);
    }

    private void add(Line line, @Nullable String topology, Target target) {
        if (!taken.add(Arrays.asList(topology, target))) {
            return;
        }
        String text;
        try {
            text = environment.resolveRequiredPlaceholders(line.text());
        } catch (PlaceholderResolutionException e) {
            problems.add(
                    line + " has a placeholder that nothing defines.",
                    "Define it, or give it a default as in ${NAME:default}.");
            return;
        }
        if (target instanceof Target.Property) {
            strongestFirst.add(new Setting(line, topology, target, text.strip()));
        } else if (!text.isBlank()) {
            addParsed(line, topology, target, text.strip());
        }
    }

    private void addParsed(Line line, @Nullable String topology, Target target, String text) {
        Format format = Format.TEXT;
        if (target instanceof Target.Single single) {
            format = single.key().format;
            if (topology != null && single.key().scope == Key.Scope.PROCESS) {
                problems.add(
                        line + " is set for one topology, but it holds for the whole process.",
                        "Move it to streams." + single.key().path + ".");
            }
        }
        Object value = format.parse(text);
        if (value == null) {
            problems.add(
                    "%s is \"%s\".".formatted(line, text), "Set %s to %s.".formatted(line.name(), format.expected));
        } else {
            strongestFirst.add(new Setting(line, topology, target, value));
        }
    }

    private void refuse(Line line) {
        // YAML gives a heading with nothing under it as an empty value.
        if (line.text().isBlank()) {
            return;
        }
        List<String> path = line.path();
        Stream<String> ofOneTopology = path.size() < 3
                ? Stream.empty()
                : Target.pathsLike(path.subList(2, path.size())).stream()
                        .map(rest -> TOPOLOGIES + "." + path.get(1) + "." + rest);
        String typed = String.join(".", path);
        String nearest = Spelling.nearest(
                        typed,
                        Stream.concat(Target.pathsLike(path).stream(), ofOneTopology)
                                .toList())
                .orElseThrow();
        // Variables come from elsewhere too: Kubernetes sets STREAMS_PORT for a service called "streams".
        if (line.isVariable() && !Spelling.isNearMiss(typed, nearest)) {
            return;
        }
        Optional<String> kafkas = KafkaKeys.spelt(typed).map(key -> "properties." + key);
        problems.add(
                line + " is not a setting.",
                kafkas.isPresent() || Spelling.resembles(typed, nearest)
                        ? "Did you mean streams." + kafkas.orElse(nearest) + "?"
                        : "Remove it. The nearest is streams.%s; Kafka's own keys go under streams.properties."
                                .formatted(nearest));
    }
}
