package dev.millrace.broker;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.errors.BrokerIdNotRegisteredException;
import org.apache.kafka.common.utils.Time;

/**
 * Tells the controller that the last broker in a directory has died, as a cluster's other nodes would have noticed.
 *
 * <p>Otherwise the new broker starts out as the leader that the old one was, and is fenced when the old session ends.
 * A transaction that it was completing at that moment takes its partitions for deleted and skips their markers, which
 * blocks {@code read_committed} readers for good.
 */
final class Recovery {
    private Recovery() {}

    static boolean isNeeded(Path directory) {
        return Storage.isFormatted(directory) && !Files.exists(directory.resolve(".kafka_cleanshutdown"));
    }

    /** Runs the controller alone, for as long as it takes to forget the broker. */
    static void forgetDeadBroker(Map<String, String> nodeSettings, int controllerPort) {
        String address = Loopback.address(controllerPort);
        Map<String, String> settings = new HashMap<>(nodeSettings);
        settings.put("process.roles", "controller");
        settings.put("listeners", BrokerSettings.CONTROLLER_LISTENER + "://" + address);
        settings.remove("advertised.listeners");
        KafkaRaftServer controller = new KafkaRaftServer(new KafkaConfig(settings, false), Time.SYSTEM);
        try {
            controller.startup();
            try (Admin admin = Admin.create(Map.of(AdminClientConfig.BOOTSTRAP_CONTROLLERS_CONFIG, address))) {
                BrokerAdmin.await(admin.unregisterBroker(BrokerSettings.NODE_ID).all());
            }
        } catch (BrokerIdNotRegisteredException expected) {
            // It died before it had registered.
        } finally {
            controller.shutdown();
            controller.awaitShutdown();
        }
    }
}
