package dev.millrace.streams;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.errors.InvalidStateStoreException;
import dev.millrace.streams.errors.StreamsUncaughtExceptionHandler;
import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.internal.core.Partitioning;
import dev.millrace.streams.internal.runtime.Instance;
import dev.millrace.streams.processor.StandbyUpdateListener;
import dev.millrace.streams.processor.StateRestoreListener;
import dev.millrace.streams.processor.StreamPartitioner;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.query.StateQueryRequest;
import dev.millrace.streams.query.StateQueryResult;
import dev.millrace.streams.status.StreamsStatus;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.utils.Time;
import org.jspecify.annotations.Nullable;

/**
 * One running instance of an application. Instances with the same {@code application.id} share the work.
 *
 * <pre>{@code
 * try (KafkaStreams streams = new KafkaStreams(topology, properties)) {
 *     streams.start();
 *     shutdownRequested.await();
 * }
 * }</pre>
 *
 * <p>The constructor checks the topology and the settings and touches no network. Any thread may call any method.
 */
public class KafkaStreams implements AutoCloseable {
    private final Instance instance;

    /** An instance's life. It restores in {@link #REBALANCING}; {@link #NOT_RUNNING} and {@link #ERROR} are final. */
    public enum State {
        CREATED,
        REBALANCING,
        RUNNING,
        PENDING_SHUTDOWN,
        NOT_RUNNING,
        PENDING_ERROR,
        ERROR;
        /** Whether {@code start} has not been called. */
        public boolean hasNotStarted() {
            return this == CREATED;
        }

        /** Whether the instance is at work. */
        public boolean isRunningOrRebalancing() {
            return this == RUNNING || this == REBALANCING;
        }

        /** Whether it is closing. */
        public boolean isShuttingDown() {
            return this == PENDING_SHUTDOWN || this == PENDING_ERROR;
        }

        /** Whether it has closed. */
        public boolean hasCompletedShutdown() {
            return this == NOT_RUNNING || this == ERROR;
        }

        /** Whether it is closing or has closed. */
        public boolean hasStartedOrFinishedShuttingDown() {
            return isShuttingDown() || hasCompletedShutdown();
        }

        /** Whether the other state may follow this one. */
        public boolean isValidTransition(State next) {
            return switch (this) {
                case CREATED -> next == REBALANCING || next == PENDING_SHUTDOWN;
                case REBALANCING -> next == RUNNING || next.isShuttingDown();
                case RUNNING -> next.isRunningOrRebalancing() || next.isShuttingDown();
                case PENDING_SHUTDOWN -> next == NOT_RUNNING;
                case PENDING_ERROR -> next == ERROR;
                case NOT_RUNNING, ERROR -> false;
            };
        }
    }

    /** Hears of each change of state, in order. */
    @FunctionalInterface
    public interface StateListener {
        /** The state has changed. */
        void onChange(State newState, State oldState);
    }

    /** Prepares an instance. */
    public KafkaStreams(Topology topology, Properties properties) {
        this(topology, new StreamsConfig(properties));
    }

    /** Prepares an instance whose Kafka clients come from the supplier. */
    public KafkaStreams(Topology topology, Properties properties, KafkaClientSupplier clients) {
        this(topology, new StreamsConfig(properties), clients);
    }

    /** Prepares an instance that reads this clock. */
    public KafkaStreams(Topology topology, Properties properties, Time time) {
        this(topology, new StreamsConfig(properties), time);
    }

    /** Prepares an instance with both. */
    public KafkaStreams(Topology topology, Properties properties, KafkaClientSupplier clients, Time time) {
        this(topology, new StreamsConfig(properties), clients, time);
    }

    /** Prepares an instance. */
    public KafkaStreams(Topology topology, StreamsConfig config) {
        this(topology, config, Time.SYSTEM);
    }

    /** Prepares an instance whose Kafka clients come from the supplier. */
    public KafkaStreams(Topology topology, StreamsConfig config, KafkaClientSupplier clients) {
        this(topology, config, clients, Time.SYSTEM);
    }

    /** Prepares an instance that reads this clock. */
    public KafkaStreams(Topology topology, StreamsConfig config, Time time) {
        this(topology, config, config.getKafkaClientSupplier(), time);
    }

    private KafkaStreams(Topology topology, StreamsConfig config, KafkaClientSupplier clients, Time time) {
        this.instance = new Instance(
                () -> topology.plan(config), () -> topology.describe().toString(), config, clients, time);
    }

    /** The current state. */
    public State state() {
        return instance.state();
    }

    /** Sets the listener, before {@link #start}. */
    public void setStateListener(@Nullable StateListener listener) {
        instance.setStateListener(listener);
    }

    /** Sets the handler, before {@link #start}. Without one, a failure stops the instance. */
    public void setUncaughtExceptionHandler(StreamsUncaughtExceptionHandler handler) {
        instance.setExceptionHandler(handler);
    }

    /** Sets the listener for the restores of all stores, before {@link #start}. */
    public void setGlobalStateRestoreListener(@Nullable StateRestoreListener listener) {
        instance.setRestoreListener(listener);
    }

    /** Sets the listener for all standbys and warm-ups, before {@link #start}. */
    public void setStandbyUpdateListener(@Nullable StandbyUpdateListener listener) {
        instance.setStandbyListener(listener);
    }

    /** Starts the threads and returns. It can be called once. */
    public void start() {
        instance.start();
    }

    /** Commits, checkpoints, leaves the group and waits until all of that is done. */
    @Override
    public void close() {
        close(CloseOptions.timeout(null));
    }

    /** As {@link #close()}, but waits at most this long, and says whether it was done. If not, it goes on in the background. */
    public boolean close(Duration timeout) {
        return close(CloseOptions.timeout(requireNonNull(timeout, "timeout")));
    }

    /** As {@link #close(Duration)}, with a say in whether to leave the group. */
    public boolean close(CloseOptions options) {
        Durations.millis(options.timeout(), "The time to wait", 0);
        return instance.close(options);
    }

    /** Deletes this instance's local state, which the next start restores. Call it before starting or after closing. */
    public void cleanUp() {
        instance.cleanUp();
    }

    /**
     * Gives a read-only view of a store's local partitions. It follows them through rebalances, and sees writes that are
     * not yet committed. While it cannot answer in full it throws {@link InvalidStateStoreException}.
     */
    public <T> T store(StoreQueryParameters<T> parameters) {
        return instance.store(parameters);
    }

    /** Asks the local partitions of a store. Each gives its answer and its position, or the reason why it cannot. */
    public <R> StateQueryResult<R> query(StateQueryRequest<R> request) {
        return instance.query(request);
    }

    /** The live threads and their tasks. */
    public Set<ThreadMetadata> metadataForLocalThreads() {
        return instance.board().threadMetadata();
    }

    /** Threads, tasks, lag and rebalances. It answers from memory, also while the brokers are down. */
    public StreamsStatus status() {
        return instance.board().status();
    }

    /** The name of the node that each busy thread is in at this moment. Ask often to learn where the time goes. */
    public List<String> stepsInHand() {
        return instance.board().stepsInHand();
    }

    /** Stops processing and punctuating until {@link #resume}. The instance keeps its tasks, and answers queries. */
    public void pause() {
        instance.setPaused(true);
    }

    /** Whether {@link #pause} is in force. */
    public boolean isPaused() {
        return instance.isPaused();
    }

    /** Goes on after {@link #pause}. */
    public void resume() {
        instance.setPaused(false);
    }

    /** Starts one more thread, and gives its name; empty unless the instance is at work. */
    public Optional<String> addStreamThread() {
        return instance.addThread();
    }

    /** Has one thread commit, hand over its tasks and end, and gives its name; empty if there is none at work. */
    public Optional<String> removeStreamThread() {
        return removeStreamThread(Duration.ofMillis(Long.MAX_VALUE));
    }

    /** As {@link #removeStreamThread()}, but throws Kafka's {@code TimeoutException} if the thread takes longer. */
    public Optional<String> removeStreamThread(Duration timeout) {
        Durations.millis(timeout, "The time to wait", 0);
        return instance.removeThread(timeout);
    }

    /** Has a task that waits at a failure try again at once, and says whether this instance has such a task. */
    public boolean retry(TaskId task) {
        return instance.resolve(task, false);
    }

    /** Sends the record that a task waits at to the dead-letter topic, and says whether this instance has such a task. */
    public boolean deadLetter(TaskId task) {
        return instance.resolve(task, true);
    }

    /** The metrics of the instance, its threads, tasks, stores and Kafka clients. JMX shows the same. */
    public Map<MetricName, ? extends Metric> metrics() {
        return instance.board().metrics();
    }

    /** The instances that have set {@code application.server}, as of the last rebalance. */
    public Collection<StreamsMetadata> metadataForAllStreamsClients() {
        return instance.whereabouts().instances();
    }

    /** Those of {@link #metadataForAllStreamsClients} that have a part of the store. */
    public Collection<StreamsMetadata> streamsMetadataForStore(String storeName) {
        requireNonNull(storeName, "storeName");
        return metadataForAllStreamsClients().stream()
                .filter(host -> host.stateStoreNames().contains(storeName))
                .toList();
    }

    /** How many partitions the store has over all instances; zero for an unknown store, and until the topics are ready. */
    public int storePartitions(String storeName) {
        return instance.whereabouts().partitionsOf(storeName);
    }

    /** Where a key lives, if the store's input is partitioned in Kafka's default way; null for an unknown store. */
    public <K> @Nullable KeyQueryMetadata queryMetadataForKey(String storeName, K key, Serializer<K> keySerializer) {
        return queryMetadataForKey(storeName, key, new RecordHeaders(), keySerializer);
    }

    /** The same, for a serializer that uses headers. */
    public <K> @Nullable KeyQueryMetadata queryMetadataForKey(
            String storeName, K key, Headers headers, Serializer<K> keySerializer) {
        requireNonNull(keySerializer, "keySerializer");
        StreamPartitioner<K, Object> byHash = (topic, sought, value, count) ->
                Optional.of(Set.of(Partitioning.of(keySerializer.serialize(topic, headers, sought), count)));
        return queryMetadataForKey(storeName, key, headers, byHash);
    }

    /** Where a key lives, given what partitioned the store's input; null for an unknown store. */
    public <K> @Nullable KeyQueryMetadata queryMetadataForKey(
            String storeName, K key, StreamPartitioner<? super K, ?> partitioner) {
        return queryMetadataForKey(storeName, key, new RecordHeaders(), partitioner);
    }

    /** The same, for a partitioner that uses headers. */
    public <K> @Nullable KeyQueryMetadata queryMetadataForKey(
            String storeName, K key, Headers headers, StreamPartitioner<? super K, ?> partitioner) {
        requireNonNull(key, "key");
        return instance.whereabouts()
                .ofKey(
                        requireNonNull(storeName, "storeName"),
                        (topic, count) -> partitioner.partitions(topic, key, Nulls.allow(null), headers, count));
    }

    /** For each logged store and each of its local partitions, how far it is behind its changelog. It asks the brokers. */
    public Map<String, Map<Integer, LagInfo>> allLocalStorePartitionLags() {
        return instance.lags();
    }

    /** The ids under which the clients push metrics to the brokers. It throws Kafka's {@code TimeoutException} if they are late. */
    public ClientInstanceIds clientInstanceIds(Duration timeout) {
        Durations.millis(timeout, "The time to wait", 0);
        return instance.clientIds(timeout);
    }
}
