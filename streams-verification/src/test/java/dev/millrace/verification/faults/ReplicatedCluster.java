package dev.millrace.verification.faults;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import kafka.Kafka;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.Uuid;

/** Three brokers that each hold every partition, and their controller: four processes on loopback. */
final class ReplicatedCluster implements AutoCloseable {
    static final int BROKERS = 3;

    private static final int CONTROLLER = BROKERS;
    private static final Duration PATIENCE = Duration.ofMinutes(4);
    private static final String SETTINGS = """
            controller.listener.names=CONTROLLER
            listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
            auto.create.topics.enable=false
            default.replication.factor=3
            min.insync.replicas=2
            offsets.topic.num.partitions=3
            transaction.state.log.num.partitions=3
            group.initial.rebalance.delay.ms=0
            group.min.session.timeout.ms=500
            # A dead broker is noticed soon, and one that is back soon leads again.
            broker.heartbeat.interval.ms=500
            broker.session.timeout.ms=5000
            leader.imbalance.check.interval.seconds=10
            # Small nodes, since one machine runs them all.
            log.cleaner.dedupe.buffer.size=8388608
            log.index.size.max.bytes=262144
            num.network.threads=1
            num.io.threads=2
            """;

    private final Launcher launcher;
    private final Path directory;
    private final String clusterId = Uuid.randomUuid().toString();
    private final List<String> addresses = freeAddresses();
    private final Child[] nodes = new Child[BROKERS + 1];
    private final Admin admin;

    /** One node. Its arguments are its settings' file and, at its first start, the cluster's id. */
    static final class Node {
        private Node() {}

        public static void main(String[] args) {
            Child.exitWithParent(() -> {});
            if (args.length > 1) {
                StorageTool.execute(new String[] {"format", "-c", args[0], "--cluster-id=" + args[1]}, System.out);
            }
            Kafka.main(new String[] {args[0]});
        }
    }

    ReplicatedCluster(Launcher launcher, Path directory) throws IOException, InterruptedException {
        this.launcher = launcher;
        this.directory = directory;
        for (int node = 0; node <= CONTROLLER; node++) {
            String own = """
                    node.id=%d
                    process.roles=%s
                    listeners=%s://%s
                    controller.quorum.voters=%d@%s
                    log.dirs=%s
                    """.formatted(
                            node,
                            node == CONTROLLER ? "controller" : "broker",
                            node == CONTROLLER ? "CONTROLLER" : "PLAINTEXT",
                            addresses.get(node),
                            CONTROLLER,
                            addresses.get(CONTROLLER),
                            directory.resolve("node" + node));
            String file = Files.writeString(settingsOf(node), own + SETTINGS).toString();
            nodes[node] = node == 0
                    ? launcher.rehearse("node" + node, Node.class, file, clusterId)
                    : launcher.start("node" + node, Node.class, file, clusterId);
        }
        admin = Admin.create(Map.of("bootstrap.servers", servers(), "metadata.recovery.strategy", "none"));
        awaitInSync();
        nodes[0].stop();
        restart(0);
        awaitInSync();
    }

    String servers() {
        return String.join(",", addresses.subList(0, BROKERS));
    }

    void createTopics(List<String> names, int partitions) throws ExecutionException, InterruptedException {
        admin.createTopics(names.stream()
                        .map(name -> new NewTopic(name, partitions, (short) BROKERS))
                        .toList())
                .all()
                .get();
        await().atMost(PATIENCE).until(() -> admin.listTopics().names().get().containsAll(names));
        awaitInSync();
    }

    /** Kills a broker with {@code kill -9}, and starts it again without waiting for it. */
    void restart(int broker) throws IOException {
        nodes[broker].close();
        nodes[broker] =
                launcher.start("node" + broker, Node.class, settingsOf(broker).toString());
    }

    /** Waits until every broker has every partition, so that the cluster can lose one. */
    void awaitInSync() {
        await("all replicas in sync")
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(500))
                .ignoreExceptionsInstanceOf(ExecutionException.class)
                .until(this::isInSync);
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }

    private boolean isInSync() throws ExecutionException, InterruptedException {
        List.of(nodes).forEach(Child::requireAlive);
        // The others still list a broker that has just been killed, so each has to answer for itself.
        for (int broker = 0; broker < BROKERS; broker++) {
            admin.describeLogDirs(List.of(broker)).allDescriptions().get();
        }
        Set<String> topics = admin.listTopics(new ListTopicsOptions().listInternal(true))
                .names()
                .get();
        return admin.describeCluster().nodes().get().size() == BROKERS
                && admin.describeTopics(topics).allTopicNames().get().values().stream()
                        .flatMap(topic -> topic.partitions().stream())
                        .allMatch(partition -> partition.isr().size() == BROKERS);
    }

    private Path settingsOf(int node) {
        return directory.resolve("node" + node + ".properties");
    }

    private static List<String> freeAddresses() throws IOException {
        List<ServerSocket> sockets = new ArrayList<>();
        for (int node = 0; node <= CONTROLLER; node++) {
            sockets.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        }
        for (ServerSocket socket : sockets) {
            socket.close();
        }
        return sockets.stream()
                .map(socket -> "127.0.0.1:" + socket.getLocalPort())
                .toList();
    }
}
