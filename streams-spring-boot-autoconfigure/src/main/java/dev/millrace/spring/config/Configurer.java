package dev.millrace.spring.config;

import static dev.millrace.streams.StreamsConfig.APPLICATION_ID_CONFIG;
import static dev.millrace.streams.StreamsConfig.CLIENT_ID_CONFIG;
import static java.util.Objects.requireNonNull;

import dev.millrace.spring.StreamsConfigCustomizer;
import dev.millrace.spring.config.Target.SerdeOf;
import dev.millrace.streams.SerdeCatalog.Place;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.Topology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Lays each topology's settings over each other, weakest first: {@code spring.kafka.*}, handler beans, {@code
 * streams.*}, {@code streams.topologies.<bean>.*}, the customizers. Within a layer, {@code properties} beats a key of ours.
 */
public final class Configurer {
    private static final String CUSTOMIZER = "a StreamsConfigCustomizer";

    private final Problems problems = new Problems();
    private final List<TopologyBean> topologies;
    private final List<String> names;
    private final List<Setting> weakestFirst;
    private final Map<String, Object> boot;
    private final ConfigurableListableBeanFactory beans;
    private final SerdeNames serdeNames;

    private Configurer(
            List<TopologyBean> topologies,
            StreamsSettings settings,
            Map<String, Object> boot,
            ConfigurableListableBeanFactory beans) {
        this.topologies = topologies;
        this.names = topologies.stream().map(TopologyBean::name).toList();
        this.weakestFirst = new ArrayList<>(settings.strongestFirst());
        Collections.reverse(weakestFirst);
        this.boot = boot;
        this.beans = beans;
        this.serdeNames = new SerdeNames(beans);
    }

    /**
     * Configures every topology.
     *
     * @param boot what {@code spring.kafka.*} gives a streams application
     * @throws StreamsSetupException with every problem that was found
     */
    public static List<ConfiguredTopology> configure(
            List<TopologyBean> topologies,
            StreamsSettings settings,
            Map<String, Object> boot,
            ConfigurableListableBeanFactory beans) {
        return new Configurer(topologies, settings, boot, beans).configureAll();
    }

    private List<ConfiguredTopology> configureAll() {
        List<ConfiguredTopology> configured =
                topologies.stream().map(this::configureOne).toList();
        weakestFirst.forEach(setting -> checkNames(setting, configured));
        Map<Object, String> owners = new HashMap<>();
        for (ConfiguredTopology topology : configured) {
            Object id = topology.settings().get(APPLICATION_ID_CONFIG);
            String other = id == null ? null : owners.putIfAbsent(id, topology.name());
            if (other != null) {
                problems.add(
                        "The topologies \"%s\" and \"%s\" both have the application id \"%s\"."
                                .formatted(other, topology.name(), id),
                        "Give each its own, under streams.topologies.<bean>.application-id.");
            }
        }
        problems.throwIfAny();
        return configured;
    }

    private ConfiguredTopology configureOne(TopologyBean bean) {
        String name = bean.name();
        List<Setting> shared = weakestFirst.stream()
                .filter(setting -> setting.topology() == null)
                .toList();
        List<Setting> own = weakestFirst.stream()
                .filter(setting ->
                        setting.topology() != null && topologiesOf(setting).contains(name))
                .toList();
        Layers settings = engineSettings(bean, shared, own);
        Properties properties = new Properties();
        properties.putAll(settings.values);
        Topology topology = bean.build().apply(properties);

        Places places = Places.of(topology);
        Map<Target, Setting> strongest = new HashMap<>();
        for (List<Setting> layer : List.of(shared, own)) {
            layer.forEach(setting -> putByExactName(setting, places, strongest));
            layer.forEach(setting -> yieldDefaultSerdes(setting.toString(), settings, strongest));
        }
        yieldDefaultSerdes(CUSTOMIZER, settings, strongest);
        String prefix = names.size() == 1 ? "streams." : "streams.topologies." + name + ".";
        ConfiguredSerdes serdes =
                new ConfiguredSerdes(prefix, places, serdesOf(strongest, Map.copyOf(settings.values)));
        settings.values.put(StreamsConfig.SERDE_CATALOG_CONFIG, serdes);
        ConfiguredTopology.Options options = new ConfiguredTopology.Options(
                Duration.ofMillis((Long) valueOf(Key.STALLED_AFTER, strongest, 30_000L)),
                (Boolean) valueOf(Key.GATE_READINESS, strongest, true),
                new ConfiguredTopology.Queries(
                        Duration.ofMillis((Long) valueOf(Key.QUERIES_WAIT, strongest, 2_000L)),
                        textOf(Key.QUERIES_SECRET, strongest),
                        textOf(Key.QUERIES_HOST, strongest),
                        (Boolean) valueOf(Key.QUERIES_STANDBY_READS, strongest, false)));
        return new ConfiguredTopology(
                name,
                topology,
                places,
                Map.copyOf(settings.values),
                Map.copyOf(settings.origins),
                ownSettings(strongest),
                serdes,
                options);
    }

    private static Map<String, ConfiguredTopology.Shown> ownSettings(Map<Target, Setting> strongest) {
        Map<String, ConfiguredTopology.Shown> shown = new HashMap<>();
        strongest.forEach((target, setting) -> {
            String path = target instanceof SerdeOf serde
                    ? serde.path()
                    : target instanceof Target.Single single && single.key().engineKey == null
                            ? single.key().path
                            : null;
            if (path != null) {
                String text = setting.value().toString();
                boolean isSecret = target instanceof Target.Single && Secrets.looksSecret(path, text);
                shown.put(
                        "streams." + path,
                        new ConfiguredTopology.Shown(isSecret ? Secrets.MASK : text, setting.toString()));
            }
        });
        return Map.copyOf(shown);
    }

    private Layers engineSettings(TopologyBean bean, List<Setting> shared, List<Setting> own) {
        String name = bean.name();
        boolean ownsSharedId = names.size() == 1 || bean.isPrimary();
        Layers settings = new Layers();
        settings.put(StreamsConfig.WAIT_FOR_CLUSTER_CONFIG, true, "the starter's default");
        settings.put(StreamsConfig.ERRORS_POLICY_CONFIG, StreamsConfig.ERRORS_RETRY, "the starter's default");
        boot.forEach((typed, value) -> settings.put(
                KafkaKeys.resolve(typed, typed + ", under spring.kafka's properties,", problems), value, "spring.*"));
        BeanHandler.addTo(settings, beans);
        overlay(shared, settings);
        if (!ownsSharedId) {
            settings.values.remove(APPLICATION_ID_CONFIG);
            settings.values.computeIfPresent(CLIENT_ID_CONFIG, (key, id) -> id + "-" + name);
        }
        overlay(own, settings);
        beans.getBeanProvider(StreamsConfigCustomizer.class)
                .orderedStream()
                .forEach(customizer -> settings.change(CUSTOMIZER, values -> customizer.customize(name, values)));
        if (!settings.values.containsKey(APPLICATION_ID_CONFIG)) {
            problems.add(
                    "The topology \"%s\" has no application id, which names its consumer group and its state."
                            .formatted(name),
                    ownsSharedId
                            ? "Set streams.application-id or spring.application.name."
                            : "Set streams.topologies.%s.application-id. The shared id goes only to a service's one topology, or to the @Primary one."
                                    .formatted(name));
        }
        return settings;
    }

    private void overlay(List<Setting> layer, Layers settings) {
        for (Setting setting : layer) {
            if (setting.target() instanceof Target.Single single && single.key().engineKey != null) {
                settings.put(single.key().engineKey, setting.value(), setting.toString());
            }
        }
        for (Setting setting : layer) {
            if (setting.target() instanceof Target.Property property) {
                settings.put(
                        KafkaKeys.resolve(property.key(), setting.toString(), problems),
                        setting.value(),
                        setting.toString());
            }
        }
    }

    private static Object valueOf(Key key, Map<Target, Setting> strongest, Object otherwise) {
        Setting setting = strongest.get(new Target.Single(key));
        return setting == null ? otherwise : setting.value();
    }

    private static @Nullable String textOf(Key key, Map<Target, Setting> strongest) {
        Setting setting = strongest.get(new Target.Single(key));
        return setting == null ? null : (String) setting.value();
    }

    /** The engine asks for our default serdes first, so one has to go where this origin has set the engine's own. */
    private static void yieldDefaultSerdes(String origin, Layers settings, Map<Target, Setting> strongest) {
        if (origin.equals(settings.origins.get(StreamsConfig.DEFAULT_KEY_SERDE_CLASS_CONFIG))) {
            strongest.remove(new Target.Single(Key.KEY_SERDE));
        }
        if (origin.equals(settings.origins.get(StreamsConfig.DEFAULT_VALUE_SERDE_CLASS_CONFIG))) {
            strongest.remove(new Target.Single(Key.VALUE_SERDE));
        }
    }

    private static void putByExactName(Setting setting, Places places, Map<Target, Setting> strongest) {
        if (setting.target() instanceof SerdeOf serde) {
            for (String name : setting.line().matches(serde.name(), places.named(serde.place()))) {
                strongest.put(new SerdeOf(serde.place(), name, serde.isKey()), setting);
            }
        } else {
            strongest.put(setting.target(), setting);
        }
    }

    private Map<Target, Supplier<Serde<?>>> serdesOf(Map<Target, Setting> strongest, Map<String, Object> settings) {
        Map<Target, Supplier<Serde<?>>> serdes = new HashMap<>();
        strongest.forEach((target, setting) -> {
            Boolean isKey = isKeySerde(target);
            if (isKey != null) {
                try {
                    Supplier<Serde<?>> serde = serdeNames.resolve((String) setting.value(), settings, isKey);
                    // A serde that refuses its configuration does so now, where the setting can be named.
                    requireNonNull(serde.get());
                    serdes.put(target, serde);
                } catch (RuntimeException e) {
                    problems.add(
                            "%s is \"%s\", which gives no serde.".formatted(setting, setting.value()),
                            String.valueOf(e.getMessage()));
                }
            }
        });
        return serdes;
    }

    /** Null if the target is no serde. */
    private static @Nullable Boolean isKeySerde(Target target) {
        if (target instanceof SerdeOf serde) {
            return serde.isKey();
        }
        if (target instanceof Target.Single single
                && (single.key() == Key.KEY_SERDE || single.key() == Key.VALUE_SERDE)) {
            return single.key() == Key.KEY_SERDE;
        }
        return null;
    }

    private Collection<String> topologiesOf(Setting setting) {
        return setting.topology() == null ? names : setting.line().matches(setting.topology(), names);
    }

    private void checkNames(Setting setting, List<ConfiguredTopology> configured) {
        if (setting.topology() != null && !namesOne(setting, "topology", setting.topology(), names)) {
            return;
        }
        if (setting.target() instanceof SerdeOf serde) {
            List<String> places = configured.stream()
                    .filter(topology -> topologiesOf(setting).contains(topology.name()))
                    .flatMap(topology -> topology.places().named(serde.place()).stream())
                    .distinct()
                    .toList();
            namesOne(setting, serde.place() == Place.TOPIC ? "topic" : "store", serde.name(), places);
        }
    }

    private boolean namesOne(Setting setting, String kind, String typed, Collection<String> candidates) {
        List<String> matches = setting.line().matches(typed, candidates);
        if (matches.isEmpty()) {
            problems.add(
                    "%s is for the %s \"%s\", which the service's topologies do not name."
                            .formatted(setting, kind, typed),
                    Spelling.suggest(typed, candidates));
        } else if (matches.size() > 1) {
            problems.add(
                    "%s could be for any %s of %s.".formatted(setting, kind, matches),
                    "Set it in a file or an argument, where the name can be spelt exactly.");
        }
        return matches.size() == 1;
    }
}
