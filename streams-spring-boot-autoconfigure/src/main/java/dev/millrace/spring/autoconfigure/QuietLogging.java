package dev.millrace.spring.autoconfigure;

import dev.millrace.spring.config.StreamsSettings;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/** Turns Kafka's loggers down, unless the user has set a level for them or for a package above them. */
final class QuietLogging implements EnvironmentPostProcessor {
    private static final String LEVELS = "logging.level";

    private static final Map<String, String> CLIENTS = Map.of(
            "org.apache.kafka", "warn",
            // It warns of each failed connection. The engine reports an outage itself, a few times a minute.
            "org.apache.kafka.clients.NetworkClient", "error");

    private static final Map<String, String> BROKER = Map.of(
            "kafka", "warn",
            "state.change.logger", "warn",
            "org.apache.kafka.controller", "error",
            // While the JVM warms up, these report the broker's short heartbeats and first requests as late or
            // repeated.
            "org.apache.kafka.controller.ReplicationControlManager", "off",
            "org.apache.kafka.server.BrokerLifecycleManager", "error",
            "org.apache.kafka.server.DefaultAutoTopicCreationManager", "error");

    @Override
    public void postProcessEnvironment(ConfigurableEnvironment environment, SpringApplication application) {
        Map<String, String> levels = new HashMap<>(CLIENTS);
        if (StreamsSettings.asksForDevBroker(environment)) {
            levels.putAll(BROKER);
        }
        Set<String> chosen = Binder.get(environment)
                .bind(LEVELS, Bindable.mapOf(String.class, String.class))
                .orElseGet(Map::of)
                .keySet();
        Map<String, Object> defaults = new HashMap<>();
        levels.forEach((logger, level) -> {
            if (chosen.stream().noneMatch(parent -> (logger + ".").startsWith(parent + "."))) {
                defaults.put(LEVELS + "." + logger, level);
            }
        });
        environment.getPropertySources().addLast(new MapPropertySource("streamsLogging", defaults));
    }
}
