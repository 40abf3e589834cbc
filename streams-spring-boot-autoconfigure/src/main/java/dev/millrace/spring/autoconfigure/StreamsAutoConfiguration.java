package dev.millrace.spring.autoconfigure;

import dev.millrace.spring.config.Key;
import dev.millrace.spring.config.StreamsSettings;
import dev.millrace.spring.watch.LastRites;
import dev.millrace.spring.watch.Probes;
import dev.millrace.spring.watch.Watcher;
import java.time.Duration;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.availability.ApplicationAvailabilityAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Bean;

/** Runs every {@code Topology} bean for as long as the context runs. */
@AutoConfiguration(
        after = StreamsTopologyAutoConfiguration.class,
        before = ApplicationAvailabilityAutoConfiguration.class)
public final class StreamsAutoConfiguration {

    @Bean
    StreamsLifecycle streamsInstances(
            Topologies topologies, BootSettings boot, StreamsSettings settings, ApplicationContext context) {
        boot.requireSslBundleIsApplied();
        // The default leaves the rest of the context a second, of the five in which the process is to end.
        Duration timeout =
                Duration.ofMillis(settings.get(Key.SHUTDOWN_TIMEOUT, Long.class).orElse(4_000L));
        return new StreamsLifecycle(topologies, boot, timeout, context);
    }

    @Bean
    Watcher streamsWatcher(StreamsLifecycle instances, ApplicationEventPublisher events) {
        return new Watcher(instances, events);
    }

    @Bean
    LastRites streamsLastRites(ApplicationContext context) {
        return new LastRites(context);
    }

    @Bean
    @ConditionalOnMissingBean(ApplicationAvailability.class)
    Probes applicationAvailability(StreamsLifecycle instances) {
        return new Probes(() -> instances.all().values(), instances::gating);
    }
}
