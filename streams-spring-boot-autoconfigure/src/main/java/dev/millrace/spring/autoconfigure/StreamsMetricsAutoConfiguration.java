package dev.millrace.spring.autoconfigure;

import dev.millrace.spring.StreamsInstances;
import dev.millrace.spring.config.Key;
import dev.millrace.spring.config.StreamsSettings;
import dev.millrace.spring.metrics.StreamsMeters;
import dev.millrace.spring.watch.Watcher;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;

/** Gives Micrometer the engines' meters. */
@AutoConfiguration(after = StreamsAutoConfiguration.class)
@ConditionalOnClass(MeterBinder.class)
@ConditionalOnBean(Watcher.class)
public final class StreamsMetricsAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean
    StreamsMeters streamsMeters(Watcher watcher, StreamsInstances instances, StreamsSettings settings) {
        StreamsMeters meters = new StreamsMeters(
                instances, settings.get(Key.CLIENT_METRICS, Boolean.class).orElse(false));
        watcher.observe(meters::update);
        return meters;
    }
}
