package dev.millrace.spring.config;

import dev.millrace.streams.StreamsConfig;
import java.util.Arrays;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.jspecify.annotations.Nullable;

/** The keys under {@code streams} that hold one value. Each has an entry in the IDE metadata. */
public enum Key {
    APPLICATION_ID("application-id", Scope.TOPOLOGY, Format.TEXT, StreamsConfig.APPLICATION_ID_CONFIG),
    THREADS("threads", Scope.TOPOLOGY, Format.THREADS, StreamsConfig.NUM_STREAM_THREADS_CONFIG),
    GUARANTEE("guarantee", Scope.TOPOLOGY, Format.GUARANTEE, StreamsConfig.PROCESSING_GUARANTEE_CONFIG),
    COMMIT_INTERVAL("commit-interval", Scope.TOPOLOGY, Format.MILLIS, StreamsConfig.COMMIT_INTERVAL_MS_CONFIG),
    CALL_TIMEOUT("call-timeout", Scope.TOPOLOGY, Format.MILLIS, StreamsConfig.CONCURRENT_CALL_TIMEOUT_MS_CONFIG),
    IDLE_ADVANCE("idle-advance", Scope.TOPOLOGY, Format.MILLIS, StreamsConfig.STREAM_TIME_IDLE_ADVANCE_MS_CONFIG),
    STANDBY_REPLICAS("standby-replicas", Scope.TOPOLOGY, Format.COUNT, StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG),
    INSTANCE_ID("instance-id", Scope.TOPOLOGY, Format.TEXT, ConsumerConfig.GROUP_INSTANCE_ID_CONFIG),
    STATE_DIR("state.dir", Scope.TOPOLOGY, Format.TEXT, StreamsConfig.STATE_DIR_CONFIG),
    STATE_HEAP("state.heap", Scope.PROCESS, Format.BYTES, StreamsConfig.STATE_HEAP_MAX_BYTES_CONFIG),
    STATE_NATIVE("state.native", Scope.PROCESS, Format.BYTES, StreamsConfig.STATE_NATIVE_MAX_BYTES_CONFIG),
    KEY_SERDE("serdes.key", Scope.TOPOLOGY, Format.TEXT, null),
    VALUE_SERDE("serdes.value", Scope.TOPOLOGY, Format.TEXT, null),
    ERROR_POLICY("errors.policy", Scope.TOPOLOGY, Format.POLICY, StreamsConfig.ERRORS_POLICY_CONFIG),
    DEAD_LETTER_TOPIC(
            "errors.dead-letter-topic",
            Scope.TOPOLOGY,
            Format.TEXT,
            StreamsConfig.ERRORS_DEAD_LETTER_QUEUE_TOPIC_NAME_CONFIG),
    DEAD_LETTER_DROPPED(
            "errors.dead-letter-dropped",
            Scope.TOPOLOGY,
            Format.BOOLEAN,
            StreamsConfig.ERRORS_DEAD_LETTER_DROPPED_CONFIG),
    GUARD_ENABLED("guard.enabled", Scope.TOPOLOGY, Format.BOOLEAN, StreamsConfig.TOPOLOGY_GUARD_ENABLED_CONFIG),
    GUARD_ACCEPT_LOSS(
            "guard.accept-loss", Scope.TOPOLOGY, Format.TEXT, StreamsConfig.TOPOLOGY_GUARD_ACCEPT_LOSS_CONFIG),
    SHUTDOWN_TIMEOUT("shutdown-timeout", Scope.PROCESS, Format.MILLIS, null),
    CLIENT_METRICS("metrics.clients", Scope.PROCESS, Format.BOOLEAN, null),
    STALLED_AFTER("health.stalled-after", Scope.TOPOLOGY, Format.MILLIS, null),
    GATE_READINESS("health.gate-readiness", Scope.TOPOLOGY, Format.BOOLEAN, null),
    QUERIES_WAIT("queries.wait", Scope.TOPOLOGY, Format.MILLIS, null),
    QUERIES_SECRET("queries.secret", Scope.TOPOLOGY, Format.TEXT, null),
    QUERIES_HOST("queries.host", Scope.TOPOLOGY, Format.HOST, null),
    QUERIES_STANDBY_READS("queries.standby-reads", Scope.TOPOLOGY, Format.BOOLEAN, null),
    DEV_BROKER_ENABLED("dev-broker.enabled", Scope.PROCESS, Format.BOOLEAN, null),
    DEV_BROKER_PORT("dev-broker.port", Scope.PROCESS, Format.PORT, null),
    DEV_BROKER_DATA_DIR("dev-broker.data-dir", Scope.PROCESS, Format.TEXT, null);

    /** Whether {@code streams.topologies.<bean>} may have the key too. */
    enum Scope {
        PROCESS,
        TOPOLOGY
    }

    final String path;
    final Scope scope;
    final Format format;
    final @Nullable String engineKey;

    Key(String path, Scope scope, Format format, @Nullable String engineKey) {
        this.path = path;
        this.scope = scope;
        this.format = format;
        this.engineKey = engineKey;
    }

    /** The property's name. */
    @Override
    public String toString() {
        return "streams." + path;
    }

    static Optional<Key> spelt(String typed) {
        return Arrays.stream(values())
                .filter(key -> Spelling.bare(key.path).equals(Spelling.bare(typed)))
                .findFirst();
    }
}
