package dev.millrace.broker;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka broker and its KRaft controller in this JVM, on loopback.
 *
 * <pre>{@code
 * try (DevBroker broker = DevBroker.start()) {
 *     broker.createTopic("orders", 4);
 *     properties.put("bootstrap.servers", broker.bootstrapServers());
 * }
 * }</pre>
 *
 * <p>Transactions and consumer groups work as soon as it has started. It creates no topic unasked, so a missing one
 * shows as it would in production.
 */
public final class DevBroker implements AutoCloseable {
    private final KafkaRaftServer server;
    private final int port;
    private final @Nullable Path temporaryDirectory;
    private final AtomicBoolean closed = new AtomicBoolean();

    private DevBroker(KafkaRaftServer server, int port, @Nullable Path temporaryDirectory) {
        this.server = server;
        this.port = port;
        this.temporaryDirectory = temporaryDirectory;
    }

    /** Starts a broker on a free port, with its data in a temporary directory, and waits until it is ready. */
    public static DevBroker start() {
        return builder().start();
    }

    /** Returns a builder, for a broker with a fixed port, lasting data or other settings. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Runs a broker until the process is told to end, and prints {@code Dev broker ready at 127.0.0.1:<port>} once it
     * is ready.
     *
     * @param args {@code [--port N] [--data-dir DIRECTORY] [key=value ...]}
     */
    public static void main(String[] args) {
        DevBroker broker;
        try {
            broker = CommandLine.parse(args).start();
        } catch (IllegalArgumentException | IllegalStateException e) {
            System.err.println(e.getMessage());
            System.exit(2);
            return;
        }
        Runtime.getRuntime().addShutdownHook(new Thread(broker::close, "dev-broker-shutdown"));
        System.out.println("Dev broker ready at " + broker.bootstrapServers());
        broker.server.awaitShutdown();
    }

    /** Returns the value for a client's {@code bootstrap.servers}. */
    public String bootstrapServers() {
        return Loopback.address(port);
    }

    /** Returns the port on which clients connect. */
    public int port() {
        return port;
    }

    /**
     * Creates a topic and waits until the leader of each partition answers.
     *
     * @throws org.apache.kafka.common.errors.TopicExistsException if the topic exists
     */
    public void createTopic(String name, int partitions) {
        createTopic(name, partitions, Map.of());
    }

    /** As {@link #createTopic(String, int)}, with topic settings such as {@code cleanup.policy}. */
    public void createTopic(String name, int partitions, Map<String, String> settings) {
        try (BrokerAdmin admin = new BrokerAdmin(bootstrapServers())) {
            admin.createTopic(name, partitions, settings);
        }
    }

    /** Stops the broker, and deletes its data unless the caller chose the directory. Later calls do nothing. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            try {
                server.shutdown();
                server.awaitShutdown();
            } finally {
                delete(temporaryDirectory);
            }
        }
    }

    private static void delete(@Nullable Path directory) {
        if (directory != null) {
            try {
                Utils.delete(directory.toFile());
            } catch (IOException e) {
                throw new UncheckedIOException("Cannot delete the dev broker's data in " + directory, e);
            }
        }
    }

    /** The settings of a broker. It can start one again after the last has closed. */
    public static final class Builder {
        private final Map<String, String> overrides = new HashMap<>();
        private final Map<SecurityProtocol, Integer> listeners = new EnumMap<>(SecurityProtocol.class);
        private int port;
        private @Nullable Path dataDir;

        private Builder() {}

        /** Sets the port on which clients connect. The default, 0, takes a free one. */
        public Builder port(int port) {
            if (port < 0 || port > 65_535) {
                throw new IllegalArgumentException(
                        "The dev broker's port is " + port + ". Give one from 1 to 65535, or 0 for a free one.");
            }
            this.port = port;
            return this;
        }

        /** Adds a secured listener on this port of loopback. Give its keys and its users with {@link #setting}. */
        public Builder listener(SecurityProtocol protocol, int port) {
            if (protocol == SecurityProtocol.PLAINTEXT) {
                throw new IllegalArgumentException(
                        "The dev broker has a PLAINTEXT listener already. Choose its port instead.");
            }
            listeners.put(protocol, port);
            return this;
        }

        /** Keeps the data in this directory, which outlives the broker. Data that is already there is served. */
        public Builder dataDir(Path dataDir) {
            this.dataDir = dataDir;
            return this;
        }

        /**
         * Sets one of Kafka's broker settings.
         *
         * @throws IllegalArgumentException if it is one that says where the broker listens or keeps its data
         */
        public Builder setting(String key, String value) {
            BrokerSettings.requireOpen(key);
            overrides.put(key, value);
            return this;
        }

        /**
         * Starts the broker and waits until it is ready.
         *
         * @throws IllegalStateException if the port is taken
         */
        public DevBroker start() {
            Loopback.Ports ports = Loopback.ports(port);
            Path directory = dataDir == null ? temporaryDirectory() : dataDir;
            Path temporary = dataDir == null ? directory : null;
            DevBroker broker = null;
            try {
                Map<String, String> settings = BrokerSettings.of(ports, listeners, directory, overrides);
                KafkaConfig config = new KafkaConfig(settings, false);
                if (Recovery.isNeeded(directory)) {
                    Recovery.forgetDeadBroker(settings, ports.controller());
                }
                Storage.formatIfNew(directory);
                broker = new DevBroker(new KafkaRaftServer(config, Time.SYSTEM), ports.broker(), temporary);
                broker.server.startup();
                try (BrokerAdmin admin = new BrokerAdmin(broker.bootstrapServers())) {
                    // A test may ask for a broker that cannot do transactions, or even groups.
                    if ("1".equals(settings.get("offsets.topic.replication.factor"))) {
                        admin.awaitCoordinators("1".equals(settings.get("transaction.state.log.replication.factor")));
                    }
                }
                return broker;
            } catch (RuntimeException e) {
                if (broker != null) {
                    broker.close();
                }
                delete(temporary);
                throw e;
            }
        }

        private static Path temporaryDirectory() {
            try {
                return Files.createTempDirectory("millrace-dev-broker-");
            } catch (IOException e) {
                throw new UncheckedIOException("Cannot make a temporary directory for the dev broker", e);
            }
        }
    }
}
