package dev.millrace.spring.autoconfigure;

import dev.millrace.spring.config.StreamsSettings;
import dev.millrace.streams.StreamsBuilder;
import org.springframework.beans.factory.InjectionPoint;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.kafka.autoconfigure.KafkaConnectionDetails;
import org.springframework.boot.kafka.autoconfigure.KafkaProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Fallback;
import org.springframework.context.annotation.Scope;
import org.springframework.core.env.ConfigurableEnvironment;

/** Injects builders, and finds and configures the topologies. It runs nothing, so the test slice shares it. */
@AutoConfiguration
@EnableConfigurationProperties(KafkaProperties.class)
public final class StreamsTopologyAutoConfiguration {

    @Bean
    static WrongImportCheck streamsWrongImportCheck() {
        return new WrongImportCheck();
    }

    @Bean
    StreamsSettings streamsSettings(ConfigurableEnvironment environment) {
        return StreamsSettings.of(environment);
    }

    @Bean
    BootSettings streamsBootSettings(
            KafkaProperties kafka,
            ObjectProvider<KafkaConnectionDetails> details,
            ConfigurableEnvironment environment) {
        return new BootSettings(kafka, details.getIfAvailable(), environment);
    }

    @Bean
    Builders streamsBuilders() {
        return new Builders();
    }

    @Bean
    @Scope(BeanDefinition.SCOPE_PROTOTYPE)
    @Fallback
    StreamsBuilder millraceStreamsBuilder(Builders builders, InjectionPoint point) {
        return builders.builderFor(point);
    }

    @Bean
    Topologies streamsTopologies(
            ConfigurableListableBeanFactory beans, Builders builders, StreamsSettings settings, BootSettings boot) {
        return new Topologies(beans, builders, settings, boot.engineSettings());
    }
}
