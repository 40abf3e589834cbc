package dev.millrace.spring.autoconfigure;

import dev.millrace.spring.StreamsInstances;
import dev.millrace.spring.actuate.StreamsEndpoint;
import dev.millrace.spring.actuate.StreamsUiEndpoint;
import dev.millrace.spring.config.Secrets;
import dev.millrace.spring.watch.Watcher;
import java.util.regex.Pattern;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;

/** Adds the {@code streams} endpoint and the dashboard, where they are exposed. */
@AutoConfiguration(after = StreamsAutoConfiguration.class)
@ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
@ConditionalOnBean(StreamsInstances.class)
public final class StreamsEndpointAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean
    @ConditionalOnAvailableEndpoint
    StreamsEndpoint streamsEndpoint(StreamsInstances instances, Topologies topologies) {
        return new StreamsEndpoint(instances, topologies::all);
    }

    @Bean
    @ConditionalOnMissingBean
    @ConditionalOnAvailableEndpoint
    StreamsUiEndpoint streamsUiEndpoint(StreamsInstances instances, Topologies topologies, Watcher watcher) {
        return new StreamsUiEndpoint(instances, topologies::all, watcher);
    }

    /** Boot masks nothing once {@code env} or {@code configprops} is set to show values. */
    @Bean
    SanitizingFunction streamsSanitizingFunction() {
        Pattern ours = Pattern.compile("(?i)^(streams|spring[._]kafka|spring[._]ssl)[._]");
        return SanitizingFunction.sanitizeValue()
                .ifMatches(data -> ours.matcher(data.getKey()).find()
                        && Secrets.looksSecret(data.getKey(), String.valueOf(data.getValue())));
    }
}
