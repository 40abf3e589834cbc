package dev.millrace.spring.autoconfigure;

import dev.millrace.broker.DevBroker;
import dev.millrace.spring.StreamsSetupException;
import dev.millrace.spring.StreamsSetupException.Problem;
import dev.millrace.spring.config.Key;
import dev.millrace.spring.config.StreamsSettings;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration;
import org.springframework.boot.kafka.autoconfigure.KafkaConnectionDetails;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Under {@code streams.dev-broker.enabled=true}, starts a local broker and points all of Boot's Kafka clients at it. */
@AutoConfiguration(before = KafkaAutoConfiguration.class)
@Conditional(DevBrokerAutoConfiguration.IsAskedFor.class)
public final class DevBrokerAutoConfiguration {

    static final class IsAskedFor implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return context.getEnvironment() instanceof ConfigurableEnvironment environment
                    && StreamsSettings.asksForDevBroker(environment);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(DevBroker.class)
    @ConditionalOnMissingBean(KafkaConnectionDetails.class)
    static class Present {
        @Bean
        DevBroker streamsDevBroker(StreamsSettings settings) {
            DevBroker.Builder builder = DevBroker.builder();
            settings.get(Key.DEV_BROKER_PORT, Integer.class).ifPresent(builder::port);
            settings.get(Key.DEV_BROKER_DATA_DIR, String.class).map(Path::of).ifPresent(builder::dataDir);
            try {
                DevBroker broker = builder.start();
                LoggerFactory.getLogger(DevBroker.class).info("Dev broker ready at {}", broker.bootstrapServers());
                return broker;
            } catch (IllegalStateException e) {
                throw new StreamsSetupException(
                        List.of(new Problem(
                                String.valueOf(e.getMessage()),
                                "Check streams.dev-broker.port and streams.dev-broker.data-dir.")),
                        e);
            }
        }

        @Bean
        KafkaConnectionDetails streamsDevBrokerConnectionDetails(DevBroker broker) {
            return new KafkaConnectionDetails() {
                @Override
                public List<String> getBootstrapServers() {
                    return List.of(broker.bootstrapServers());
                }

                @Override
                public String getSecurityProtocol() {
                    return "PLAINTEXT";
                }
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnMissingClass("dev.millrace.broker.DevBroker")
    static class Absent {
        @Bean
        static BeanFactoryPostProcessor streamsDevBrokerCheck() {
            return beans -> {
                throw new StreamsSetupException(
                        "streams.dev-broker.enabled is true, but the dev broker is not on the class path.",
                        "Add the dependency dev.millrace:streams-dev-broker, or remove the setting.");
            };
        }
    }
}
