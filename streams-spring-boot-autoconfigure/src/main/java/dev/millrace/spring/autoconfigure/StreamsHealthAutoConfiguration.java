package dev.millrace.spring.autoconfigure;

import dev.millrace.spring.StreamsInstances;
import dev.millrace.spring.actuate.StreamsHealthIndicator;
import dev.millrace.spring.watch.Watcher;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;

/** Adds the {@code streams} health contributor. */
@AutoConfiguration(after = StreamsAutoConfiguration.class)
@ConditionalOnClass(HealthIndicator.class)
@ConditionalOnBean(StreamsInstances.class)
@ConditionalOnEnabledHealthIndicator("streams")
public final class StreamsHealthAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean(name = {"streamsHealthIndicator", "streamsHealthContributor"})
    StreamsHealthIndicator streamsHealthIndicator(
            StreamsInstances instances, Topologies topologies, Watcher watcher, BootSettings boot) {
        return new StreamsHealthIndicator(
                instances, topologies::all, watcher, boot.kafka().getStreams().isAutoStartup());
    }
}
