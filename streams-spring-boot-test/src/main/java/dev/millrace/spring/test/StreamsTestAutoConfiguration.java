package dev.millrace.spring.test;

import dev.millrace.spring.StreamsStores;
import dev.millrace.spring.autoconfigure.StreamsTopologyAutoConfiguration;
import dev.millrace.spring.autoconfigure.Topologies;
import dev.millrace.spring.query.RoutedStores;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;

/** The beans of {@link StreamsTest}. */
@AutoConfiguration(after = StreamsTopologyAutoConfiguration.class)
public final class StreamsTestAutoConfiguration {

    @Bean
    StreamsTestDriver streamsTestDriver(Topologies topologies, @Value("${test.streams.partitions:1}") int partitions) {
        return new StreamsTestDriver(topologies, partitions);
    }

    @Bean
    StreamsStores streamsStores(Topologies topologies, StreamsTestDriver driver) {
        return new RoutedStores(topologies::all, driver.stores(), null);
    }

    /** What would fail the service's start fails the test's. */
    @Bean
    SmartInitializingSingleton streamsTopologyCheck(Topologies topologies, StreamsTestDriver driver) {
        return () -> topologies.all().forEach(topology -> driver.topology(topology.name()));
    }
}
