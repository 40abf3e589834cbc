package dev.millrace.verification.faults;

import static org.apache.kafka.common.acl.AclOperation.CREATE;
import static org.apache.kafka.common.acl.AclOperation.DELETE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;
import static org.apache.kafka.common.resource.ResourceType.GROUP;
import static org.apache.kafka.common.resource.ResourceType.TOPIC;
import static org.apache.kafka.common.resource.ResourceType.TRANSACTIONAL_ID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.millrace.broker.DevBroker;
import dev.millrace.streams.KafkaStreams;
import dev.millrace.verification.faults.millrace.WordCount;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;

/** On a broker with an authorizer, the listed rights are enough, and the lack of any one is reported by name. */
@Timeout(120)
class RightsTest {
    private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required ";
    private static final AtomicInteger APPLICATIONS = new AtomicInteger();
    private static DevBroker broker;
    private static Admin admin;
    private static int securedPort;

    @TempDir
    Path directory;

    /** In a resource's name, * stands for the application id. */
    private enum Right {
        READ_GROUP(GROUP, "*", READ),
        READ_INPUT(TOPIC, "in.*", READ),
        WRITE_OUTPUT(TOPIC, "out.*", WRITE),
        CREATE_INTERNAL(TOPIC, "*-", CREATE),
        READ_REPARTITION(TOPIC, "*-words-repartition", READ),
        WRITE_REPARTITION(TOPIC, "*-words-repartition", WRITE),
        DELETE_REPARTITION(TOPIC, "*-words-repartition", DELETE),
        READ_CHANGELOG(TOPIC, "*-counts-changelog", READ),
        WRITE_CHANGELOG(TOPIC, "*-counts-changelog", WRITE),
        READ_TOPOLOGY(TOPIC, "*-millrace-topology-changelog", READ),
        WRITE_TOPOLOGY(TOPIC, "*-millrace-topology-changelog", WRITE),
        WRITE_TRANSACTIONS(TRANSACTIONAL_ID, "*-", WRITE);

        final ResourceType type;
        final String resource;
        final AclOperation operation;

        Right(ResourceType type, String resource, AclOperation operation) {
            this.type = type;
            this.resource = resource;
            this.operation = operation;
        }

        String resourceOf(Words words) {
            return resource.replace("*", words.application());
        }

        AclBinding grant(Words words, AclOperation granted) {
            PatternType pattern = resource.endsWith("-") ? PatternType.PREFIXED : PatternType.LITERAL;
            return new AclBinding(
                    new ResourcePattern(type, resourceOf(words), pattern),
                    new AccessControlEntry("User:app", "*", granted, AclPermissionType.ALLOW));
        }
    }

    @BeforeAll
    static void startBroker() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            securedPort = free.getLocalPort();
        }
        broker = DevBroker.builder()
                .listener(SecurityProtocol.SASL_PLAINTEXT, securedPort)
                .setting("sasl.enabled.mechanisms", "PLAIN")
                .setting("listener.name.sasl_plaintext.plain.sasl.jaas.config", LOGIN + "user_app=\"test\";")
                .setting("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
                .setting("super.users", "User:ANONYMOUS")
                .start();
        admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()));
    }

    @AfterAll
    static void stopBroker() {
        admin.close();
        broker.close();
    }

    @Test
    void theListedRightsAreEnough() throws Exception {
        Words words = granted(null, false);
        leaveAChangelog(words);
        try (KafkaStreams streams = start(words, Map.of())) {
            assertThat(words.awaitCounts(2)).containsExactly(1L, 2L);
            assertThat(streams.status().reason()).isNull();
        }
    }

    @Test
    void atLeastOnceNeedsNoTransactionalId() throws Exception {
        Words words = granted(Right.WRITE_TRANSACTIONS, false);
        try (KafkaStreams streams = start(words, Map.of("processing.guarantee", "at_least_once"))) {
            assertThat(words.awaitCounts(1)).containsExactly(1L);
            assertThat(streams.status().reason()).isNull();
        }
    }

    /** A resource that may be described gets past the checks at the start, and is refused only when it is used. */
    @ParameterizedTest
    @CsvSource({
        "READ_GROUP,         false, exactly_once_v2, Read",
        "READ_GROUP,         true,  exactly_once_v2, Read",
        "READ_INPUT,         false, exactly_once_v2, Read",
        "READ_INPUT,         true,  exactly_once_v2, Read",
        "WRITE_OUTPUT,       false, exactly_once_v2, Write",
        "WRITE_OUTPUT,       true,  exactly_once_v2, Write",
        "WRITE_OUTPUT,       true,  at_least_once,   Write",
        "CREATE_INTERNAL,    false, exactly_once_v2, Create",
        "READ_REPARTITION,   false, exactly_once_v2, Read",
        "WRITE_REPARTITION,  false, exactly_once_v2, Write",
        "READ_CHANGELOG,     false, exactly_once_v2, Read",
        "WRITE_CHANGELOG,    false, exactly_once_v2, Write",
        "WRITE_CHANGELOG,    false, at_least_once,   Write",
        "READ_TOPOLOGY,      false, exactly_once_v2, Read",
        "WRITE_TOPOLOGY,     false, exactly_once_v2, Write",
        "WRITE_TRANSACTIONS, false, exactly_once_v2, Write",
        "WRITE_TRANSACTIONS, true,  exactly_once_v2, Write"
    })
    void aMissingRightStopsTheApplicationAndIsNamed(Right missing, boolean describable, String guarantee, String right)
            throws Exception {
        Words words = granted(missing, describable);
        if (missing == Right.READ_CHANGELOG || missing == Right.READ_TOPOLOGY) {
            leaveAChangelog(words);
        }
        try (KafkaStreams streams = start(words, Map.of("processing.guarantee", guarantee))) {
            await().atMost(Duration.ofSeconds(30)).until(() -> streams.state() == KafkaStreams.State.ERROR);
            String reason = streams.status().reason();
            assertThat(reason)
                    .contains(
                            missing.type == TRANSACTIONAL_ID
                                    ? "transactional ids that start with its application.id"
                                    : missing.resourceOf(words));
            assertThat(List.of("Read", "Write", "Create", "Delete").stream().filter(reason::contains))
                    .as("the rights named in: %s", reason)
                    .containsExactly(right);
        }
    }

    @Test
    void anApplicationThatWaitsGoesOnOnceTheRightIsGranted() throws Exception {
        Words words = granted(Right.WRITE_CHANGELOG, false);
        try (KafkaStreams streams = start(words, Map.of("wait.for.cluster", true))) {
            await().atMost(Words.PATIENCE).until(() -> streams.status().reason() != null);
            grant(List.of(Right.WRITE_CHANGELOG.grant(words, WRITE)));
            words.send(1);
            assertThat(words.awaitCounts(2)).containsExactly(1L, 2L);
        }
    }

    @Test
    void withoutDeleteItRunsAndWarnsThatTheRepartitionTopicGrows() throws Exception {
        List<String> lines = new CopyOnWriteArrayList<>();
        AppenderBase<ILoggingEvent> log = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                lines.add(event.getFormattedMessage());
            }
        };
        log.start();
        Logger engine = (Logger) LoggerFactory.getLogger("dev.millrace.streams");
        engine.addAppender(log);
        Words words = granted(Right.DELETE_REPARTITION, false);
        try (KafkaStreams streams = start(words, Map.of("repartition.purge.interval.ms", 1))) {
            await().atMost(Duration.ofSeconds(20))
                    .untilAsserted(() -> assertThat(lines)
                            .anySatisfy(line ->
                                    assertThat(line).contains("Delete", Right.DELETE_REPARTITION.resourceOf(words))));
            assertThat(streams.state()).isEqualTo(KafkaStreams.State.RUNNING);
        } finally {
            engine.detachAppender(log);
        }
    }

    /** A new application with one record of input, and every right but one. */
    private Words granted(Right missing, boolean describable) throws Exception {
        Words words = new Words(broker, "app" + APPLICATIONS.incrementAndGet(), directory);
        words.send(1);
        List<AclBinding> rights = new ArrayList<>();
        for (Right right : Right.values()) {
            if (right != missing || describable) {
                rights.add(right.grant(words, right == missing ? DESCRIBE : right.operation));
            }
        }
        grant(rights);
        return words;
    }

    private static void grant(List<AclBinding> rights) throws Exception {
        admin.createAcls(rights).all().get();
        await().pollDelay(Duration.ZERO)
                .until(() ->
                        admin.describeAcls(AclBindingFilter.ANY).values().get().containsAll(rights));
    }

    /** Runs the application with all rights on another disk, so that the next one has to restore. */
    private void leaveAChangelog(Words words) throws Exception {
        Properties settings =
                words.settings(Map.of("state.dir", directory.resolve("other").toString()));
        try (KafkaStreams earlier = new KafkaStreams(WordCount.topology(words.input(), words.output()), settings)) {
            earlier.start();
            words.awaitCounts(1);
        }
        words.send(1);
    }

    private static KafkaStreams start(Words words, Map<String, ?> more) {
        Properties settings = words.settings(more);
        settings.put("bootstrap.servers", "127.0.0.1:" + securedPort);
        settings.put("security.protocol", "SASL_PLAINTEXT");
        settings.put("sasl.mechanism", "PLAIN");
        settings.put("sasl.jaas.config", LOGIN + "username=\"app\" password=\"test\";");
        KafkaStreams streams = new KafkaStreams(WordCount.topology(words.input(), words.output()), settings);
        streams.start();
        return streams;
    }
}
