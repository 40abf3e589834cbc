package dev.millrace.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.broker.DevBroker;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** A broker with TLS, SASL and access rules, reached through {@code spring.kafka.*} and an SSL bundle. */
@ExtendWith(OutputCaptureExtension.class)
class SecuredBrokerTest {
    private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required ";
    private static final String SECRET = "hunter2";

    @TempDir
    static Path keys;

    private static Path keyStore;
    private static int port;
    private static DevBroker broker;

    @TempDir
    Path state;

    @BeforeAll
    static void startBroker() throws Exception {
        keyStore = Keys.make(keys.resolve("broker.p12"), "ip:127.0.0.1", SECRET + "-store");
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        broker = DevBroker.builder()
                .listener(SecurityProtocol.SASL_SSL, port)
                .setting("ssl.keystore.location", keyStore.toString())
                .setting("ssl.keystore.password", SECRET + "-store")
                .setting("sasl.enabled.mechanisms", "PLAIN")
                .setting("listener.name.sasl_ssl.plain.sasl.jaas.config", LOGIN + "user_shop=\"" + SECRET + "\";")
                .setting("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
                .setting("allow.everyone.if.no.acl.found", "true")
                .setting("super.users", "User:ANONYMOUS")
                .start();
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    private static void start(Service service, String jaasOptions) {
        service.start(
                Service.Counting.class,
                "spring.kafka.bootstrap-servers=127.0.0.1:" + port,
                "spring.kafka.security.protocol=SASL_SSL",
                "spring.kafka.ssl.bundle=kafka",
                "spring.ssl.bundle.jks.kafka.truststore.location=" + keyStore.toUri(),
                "spring.ssl.bundle.jks.kafka.truststore.password=" + SECRET + "-store",
                "spring.kafka.properties.sasl.mechanism=PLAIN",
                "spring.kafka.properties.sasl.jaas.config=" + LOGIN + jaasOptions);
    }

    private static void assertNoSecretShows(Service service, CapturedOutput log) {
        for (String path : List.of("health", "streams", "streams/counts", "streamsui/status", "env", "configprops")) {
            assertThat(service.get("/actuator/" + path).body()).as(path).doesNotContain(SECRET);
        }
        assertThat(log).doesNotContain(SECRET);
    }

    @Test
    void waitsForADeniedRightAndThenRuns(CapturedOutput log) throws Exception {
        try (Service service = new Service(state, broker).withTopics();
                Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()))) {
            AclBinding denial = new AclBinding(
                    new ResourcePattern(ResourceType.TOPIC, service.input, PatternType.LITERAL),
                    new AccessControlEntry("User:shop", "*", AclOperation.ALL, AclPermissionType.DENY));
            admin.createAcls(List.of(denial)).all().get();
            service.send(0, "anvil");
            start(service, "username=\"shop\" password=\"" + SECRET + "\";");
            assertThat(service.awaitHealth("DOWN")).contains("lacks the Read right", service.input);

            admin.deleteAcls(List.of(denial.toFilter())).all().get();
            service.awaitCounts(Map.of("anvil", 1L));
            service.awaitHealth("UP");
            assertNoSecretShows(service, log);
        }
    }

    @Test
    void aWrongPasswordIsNamedButNotShown(CapturedOutput log) {
        try (Service service = new Service(state, broker)) {
            start(service, "username=\"shop\" password=\"" + SECRET + "-typo\";");
            assertThat(service.awaitHealth("DOWN")).contains("sasl.*");
            assertNoSecretShows(service, log);
        }
    }

    @Test
    void aMalformedLoginIsNamedButNotShown(CapturedOutput log) {
        try (Service service = new Service(state, broker)) {
            start(service, "username=shop password=unquoted " + SECRET + ";");
            assertThat(service.awaitHealth("DOWN")).contains("sasl.jaas.config");
            assertNoSecretShows(service, log);
        }
    }
}
