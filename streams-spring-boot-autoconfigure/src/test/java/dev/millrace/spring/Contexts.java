package dev.millrace.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.spring.autoconfigure.DevBrokerAutoConfiguration;
import dev.millrace.spring.autoconfigure.StreamsAutoConfiguration;
import dev.millrace.spring.autoconfigure.StreamsQueryAutoConfiguration;
import dev.millrace.spring.autoconfigure.StreamsTopologyAutoConfiguration;
import dev.millrace.spring.autoconfigure.Topologies;
import dev.millrace.spring.config.ConfiguredTopology;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.boot.env.PropertiesPropertySourceLoader;
import org.springframework.boot.env.PropertySourceLoader;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.jackson.autoconfigure.JacksonAutoConfiguration;
import org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;

/** Small contexts whose engines are made and checked, but never started. */
final class Contexts {
    private Contexts() {}

    static ApplicationContextRunner runner(Path state) {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        JacksonAutoConfiguration.class,
                        KafkaAutoConfiguration.class,
                        DevBrokerAutoConfiguration.class,
                        StreamsTopologyAutoConfiguration.class,
                        StreamsAutoConfiguration.class,
                        StreamsQueryAutoConfiguration.class))
                .withPropertyValues(
                        "spring.application.name=shop",
                        "spring.kafka.streams.auto-startup=false",
                        "spring.kafka.streams.state-dir=" + state);
    }

    /** Adds a file's properties, as Boot loads them. */
    static ApplicationContextInitializer<ConfigurableApplicationContext> file(String name, String text) {
        PropertySourceLoader loader =
                name.endsWith(".yml") ? new YamlPropertySourceLoader() : new PropertiesPropertySourceLoader();
        return context -> {
            try {
                loader.load(name, new ByteArrayResource(text.getBytes(UTF_8), name))
                        .forEach(context.getEnvironment().getPropertySources()::addLast);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    static ApplicationContextInitializer<ConfigurableApplicationContext> variables(Map<String, Object> variables) {
        return context -> context.getEnvironment()
                .getPropertySources()
                .addFirst(new SystemEnvironmentPropertySource("test-systemEnvironment", variables));
    }

    static ConfiguredTopology topology(ApplicationContext context, String name) {
        return ConfiguredTopology.named(context.getBean(Topologies.class).all(), name);
    }

    /** What start-up would print: the description, then the action. */
    static String report(org.springframework.boot.test.context.assertj.AssertableApplicationContext context) {
        assertThat(context).hasFailed();
        return org.springframework.core.io.support.SpringFactoriesLoader.forDefaultResourceLocation()
                .load(FailureAnalyzer.class, (type, name, failure) -> {})
                .stream()
                .filter(analyzer -> analyzer.getClass().getName().startsWith("dev.millrace."))
                .map(analyzer -> analyzer.analyze(context.getStartupFailure()))
                .filter(Objects::nonNull)
                .map(analysis -> analysis.getDescription() + "\n" + analysis.getAction())
                .findFirst()
                .orElseThrow(() -> new AssertionError("No analyzer explains the failure", context.getStartupFailure()));
    }
}
