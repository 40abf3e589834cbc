package dev.millrace.spring.autoconfigure;

import dev.millrace.spring.StreamsSetupException;
import dev.millrace.streams.CloseOptions.GroupMembershipOperation;
import dev.millrace.streams.StreamsConfig;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.kafka.autoconfigure.KafkaConfigBuilder;
import org.springframework.boot.kafka.autoconfigure.KafkaConnectionDetails;
import org.springframework.boot.kafka.autoconfigure.KafkaProperties;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

/** What Boot's {@code spring.kafka.*} says to a streams application. */
record BootSettings(KafkaProperties kafka, @Nullable KafkaConnectionDetails details, Environment environment) {

    Map<String, Object> engineSettings() {
        KafkaConfigBuilder.ConfigBuilder builder = KafkaConfigBuilder.of(kafka).streams();
        Map<String, Object> settings =
                new HashMap<>((details == null ? builder : builder.withConnectionDetails(details)).build());
        Optional.ofNullable(environment.getProperty("spring.application.name"))
                .filter(StringUtils::hasText)
                .ifPresent(name -> settings.putIfAbsent(StreamsConfig.APPLICATION_ID_CONFIG, name.strip()));
        return settings;
    }

    /** Only the connection details apply a bundle, and connecting without it would trust other certificates. */
    void requireSslBundleIsApplied() {
        if (details == null
                && (kafka.getSsl().getBundle() != null
                        || kafka.getStreams().getSsl().getBundle() != null)) {
            throw new StreamsSetupException(
                    "spring.kafka names an SSL bundle, but there is no KafkaConnectionDetails bean to apply it.",
                    "Do not exclude KafkaAutoConfiguration, or define that bean.");
        }
    }

    /** Boot's default is to stay in the group, which idles the tasks for a session. So only an explicit value counts. */
    GroupMembershipOperation onClose() {
        return Binder.get(environment)
                .bind("spring.kafka.streams.leave-group-on-close", Boolean.class)
                .map(leave -> leave ? GroupMembershipOperation.LEAVE_GROUP : GroupMembershipOperation.REMAIN_IN_GROUP)
                .orElseGet(() -> GroupMembershipOperation.DEFAULT);
    }
}
