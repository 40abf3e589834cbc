package dev.millrace.spring.autoconfigure;

import dev.millrace.spring.StreamsSetupException;
import dev.millrace.streams.Topology;
import java.util.List;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/** Refuses a service whose only topologies are Kafka Streams' own, which would start and process nothing. */
final class WrongImportCheck implements BeanFactoryPostProcessor {
    private static final String KAFKAS_TOPOLOGY = "org.apache.kafka.streams.Topology";

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        ClassLoader loader = beans.getBeanClassLoader();
        if (ClassUtils.isPresent(KAFKAS_TOPOLOGY, loader)
                && beans.getBeanNamesForType(Topology.class, true, false).length == 0) {
            List<String> names = List.of(
                    beans.getBeanNamesForType(ClassUtils.resolveClassName(KAFKAS_TOPOLOGY, loader), true, false));
            if (!names.isEmpty()) {
                throw new StreamsSetupException(
                        "The beans %s are of the type %s, which Millrace does not run."
                                .formatted(names, KAFKAS_TOPOLOGY),
                        "Change the imports from org.apache.kafka.streams to dev.millrace.streams.");
            }
        }
    }
}
