package dev.millrace.broker;

import static java.util.Map.entry;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.security.auth.SecurityProtocol;

/** Kafka's settings for one node that is both broker and controller. */
final class BrokerSettings {
    static final int NODE_ID = 1;
    static final String CONTROLLER_LISTENER = "CONTROLLER";

    private static final Set<String> FIXED = Set.of(
            "listeners",
            "controller.listener.names",
            "controller.quorum.voters",
            "process.roles",
            "node.id",
            "log.dir",
            "log.dirs",
            "metadata.log.dir");

    private static final Map<String, String> DEFAULTS = Map.ofEntries(
            entry("auto.create.topics.enable", "false"),
            // One node holds one replica, and one partition of each coordinator's log loads at once.
            entry("offsets.topic.replication.factor", "1"),
            entry("offsets.topic.num.partitions", "1"),
            entry("transaction.state.log.replication.factor", "1"),
            entry("transaction.state.log.min.isr", "1"),
            entry("transaction.state.log.num.partitions", "1"),
            entry("share.coordinator.state.topic.replication.factor", "1"),
            entry("share.coordinator.state.topic.min.isr", "1"),
            // Groups form at once, and tests may ask for short sessions and transactions.
            entry("group.initial.rebalance.delay.ms", "0"),
            entry("group.min.session.timeout.ms", "500"),
            entry("transaction.abort.timed.out.transaction.cleanup.interval.ms", "1000"),
            // Starting and stopping take a few heartbeats.
            entry("broker.heartbeat.interval.ms", "100"),
            // The default takes 128 MB of a heap that the broker shares with the application.
            entry("log.cleaner.dedupe.buffer.size", Integer.toString(8 << 20)));

    private BrokerSettings() {}

    static void requireOpen(String key) {
        if (FIXED.contains(key)) {
            throw new IllegalArgumentException("The dev broker sets \"" + key
                    + "\" itself: it is one node on loopback. Choose its port and its data directory instead.");
        }
    }

    static Map<String, String> of(
            Loopback.Ports ports,
            Map<SecurityProtocol, Integer> secured,
            Path directory,
            Map<String, String> overrides) {
        String controller = Loopback.address(ports.controller());
        Map<String, String> settings = new HashMap<>(DEFAULTS);
        settings.put("process.roles", "broker,controller");
        settings.put("listener.security.protocol.map", "PLAINTEXT:PLAINTEXT," + CONTROLLER_LISTENER + ":PLAINTEXT");
        settings.put("node.id", Integer.toString(NODE_ID));
        settings.put(
                "listeners",
                "PLAINTEXT://" + Loopback.address(ports.broker()) + "," + CONTROLLER_LISTENER + "://" + controller);
        secured.forEach((protocol, port) -> {
            settings.merge("listeners", "," + protocol + "://" + Loopback.address(port), String::concat);
            settings.merge("listener.security.protocol.map", "," + protocol + ":" + protocol, String::concat);
        });
        settings.put("controller.listener.names", CONTROLLER_LISTENER);
        settings.put("controller.quorum.voters", NODE_ID + "@" + controller);
        settings.put("log.dirs", directory.toAbsolutePath().toString());
        settings.putAll(overrides);
        return settings;
    }
}
