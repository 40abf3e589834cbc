package dev.millrace.spring.autoconfigure;

import dev.millrace.spring.StreamsSetupException;
import dev.millrace.spring.config.ConfiguredTopology;
import dev.millrace.spring.config.Configurer;
import dev.millrace.spring.config.StreamsSettings;
import dev.millrace.spring.config.TopologyBean;
import dev.millrace.streams.Topology;
import dev.millrace.streams.kstream.GlobalKTable;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.function.SingletonSupplier;

/** The context's topologies. Ask only once all singletons exist, since any of them may add to the shared builder. */
public final class Topologies {
    private static final String DEFAULT = "default";

    private final Supplier<List<ConfiguredTopology>> all;

    Topologies(
            ConfigurableListableBeanFactory beans,
            Builders builders,
            StreamsSettings settings,
            Map<String, Object> boot) {
        this.all = SingletonSupplier.of(() -> Configurer.configure(find(beans, builders), settings, boot, beans));
    }

    /** Each topology with its settings, in the order of their beans. */
    public List<ConfiguredTopology> all() {
        return all.get();
    }

    private static List<TopologyBean> find(ConfigurableListableBeanFactory beans, Builders builders) {
        // Nothing else would ever ask for those that are lazy.
        Stream.of(KStream.class, KTable.class, GlobalKTable.class)
                .forEach(type -> beans.getBeansOfType(type, false, true));
        Map<String, Topology> named = beans.getBeansOfType(Topology.class);
        List<TopologyBean> found = new ArrayList<>();
        named.forEach((name, topology) -> found.add(new TopologyBean(
                name,
                settings -> builders.requireOptimized(name, topology, settings),
                beans.containsBeanDefinition(name)
                        && beans.getBeanDefinition(name).isPrimary())));
        builders.unclaimed(named.values()).ifPresent(shared -> {
            if (named.containsKey(DEFAULT)) {
                throw new StreamsSetupException(
                        "A Topology bean is called \"default\", which is the name of what other beans add to the shared StreamsBuilder.",
                        "Rename that bean.");
            }
            found.add(new TopologyBean(DEFAULT, shared::build, false));
        });
        return found;
    }
}
