package dev.millrace.verification.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.broker.DevBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Two instances and a broker, each a process of its own, under load. After each fault every count has to be exact. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It freezes a process with a signal.")
@Timeout(600)
class FaultsTest {
    private static final int PARTITIONS = 4;
    private static final int TASKS = 2 * PARTITIONS;
    private static final String READY = "Dev broker ready at ";

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path directory;

    private final List<Child> children = new ArrayList<>();
    private List<String> options = List.of();
    private String servers;
    private Child broker;
    private Child first;
    private Child second;

    private interface Fault {
        void inject() throws Exception;
    }

    @AfterEach
    void endChildren() {
        children.forEach(Child::close);
    }

    @Test
    @Tag("long")
    void countsAreExactAmidConcurrentCalls() throws Exception {
        options = List.of("calls everywhere");
        countsAreExactAfterEachFault();
    }

    @Test
    void countsAreExactAfterEachFault() throws Exception {
        startBroker("0");
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", servers));
                Audit audit = new Audit(servers, PARTITIONS)) {
            admin.createTopics(Stream.of("input", "copies", "counts", "windows")
                            .map(topic -> new NewTopic(topic, PARTITIONS, (short) 1))
                            .toList())
                    .all()
                    .get();
            first = instance("first");
            second = instance("second");
            awaitSharing();

            underLoad(audit, "kill -9", () -> {
                first.close();
                awaitTasks(second, TASKS);
                first = instance("first");
            });
            underLoad(audit, "a deleted state directory", () -> {
                first.close();
                second.close();
                Utils.delete(directory.resolve("second").toFile());
                first = instance("first");
                second = instance("second");
            });
            underLoad(audit, "a freeze past the session", () -> {
                first.signal("STOP");
                awaitTasks(second, TASKS);
                Thread.sleep(1_000);
                first.signal("CONT");
            });
            underLoad(audit, "a broker crash", () -> {
                broker.close();
                // Longer than any one call to the broker waits.
                Thread.sleep(16_000);
                startBroker(servers.substring(servers.indexOf(':') + 1));
            });
        }
    }

    private void underLoad(Audit audit, String name, Fault fault) throws Exception {
        Load load = new Load(servers);
        try (load) {
            Thread.sleep(2_000);
            fault.inject();
            awaitSharing();
            Thread.sleep(1_000);
        }
        audit.assertExact(name);
    }

    private void awaitSharing() {
        awaitTasks(second, TASKS / 2);
        awaitTasks(first, TASKS / 2);
    }

    private static void awaitTasks(Child instance, int tasks) {
        await().atMost(Duration.ofSeconds(90))
                .untilAsserted(() ->
                        assertThat(instance.last("STATUS ")).as("%s", instance).isEqualTo("RUNNING " + tasks));
    }

    private void startBroker(String port) throws IOException {
        broker = start(
                "broker",
                DevBroker.class,
                "--port",
                port,
                "--data-dir",
                directory.resolve("broker").toString());
        servers = await().atMost(Duration.ofSeconds(90)).until(() -> broker.last(READY), address -> !address.isEmpty());
    }

    private Child instance(String name) throws IOException {
        return start(
                name,
                CountingApp.class,
                Stream.concat(Stream.of(servers, directory.resolve(name).toString()), options.stream())
                        .toArray(String[]::new));
    }

    private Child start(String name, Class<?> main, String... args) throws IOException {
        Child child = new Child(directory.resolve(name + "-" + children.size() + ".log"), main, args);
        children.add(child);
        return child;
    }
}
