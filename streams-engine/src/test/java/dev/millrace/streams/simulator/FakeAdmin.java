package dev.millrace.streams.simulator;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.CreateTopicsResult.TopicMetadataAndConfig;
import org.apache.kafka.clients.admin.DeleteRecordsOptions;
import org.apache.kafka.clients.admin.DeleteRecordsResult;
import org.apache.kafka.clients.admin.DeletedRecords;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeClusterResult;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.admin.DescribeConfigsResult;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsResult;
import org.apache.kafka.clients.admin.FenceProducersOptions;
import org.apache.kafka.clients.admin.FenceProducersResult;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsResult;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.ListTopicsResult;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.ListTransactionsResult;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.admin.TopicListing;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.admin.internals.CoordinatorKey;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.internals.KafkaFutureImpl;

/** The methods of {@code Admin} that the engine calls. Requests about offsets and transactions arrive late. */
final class FakeAdmin {
    private static final int TIMEOUT_MS = 5_000;

    private final FakeCluster cluster;
    private final World world;
    private final Link link;

    FakeAdmin(FakeCluster cluster, Link link) {
        this.cluster = cluster;
        this.world = cluster.world;
        this.link = link;
    }

    public DescribeClusterResult describeCluster(DescribeClusterOptions options) {
        return Link.construct(DescribeClusterResult.class, now(() -> List.of(FakeCluster.NODE)), null, null, null);
    }

    public DescribeTopicsResult describeTopics(Collection<String> names, DescribeTopicsOptions options) {
        Map<String, KafkaFuture<TopicDescription>> each = forEach(names, this::describe);
        return new DescribeTopicsResult(null, each) {
            @Override
            public KafkaFuture<Map<String, TopicDescription>> allTopicNames() {
                return now(() -> names.stream().collect(Collectors.toMap(name -> name, name -> describe(name))));
            }
        };
    }

    public ListTopicsResult listTopics(ListTopicsOptions options) {
        Answer<Map<String, TopicListing>> listed = new Answer<>();
        listed.settle(() -> cluster.topics.values().stream()
                .collect(Collectors.toMap(
                        FakeCluster.Topic::name, topic -> new TopicListing(topic.name(), topic.id(), false))));
        return Link.construct(ListTopicsResult.class, listed);
    }

    public DescribeConfigsResult describeConfigs(Collection<ConfigResource> resources, DescribeConfigsOptions options) {
        return Link.construct(
                DescribeConfigsResult.class,
                forEach(
                        resources,
                        resource -> configOf(
                                resource.type() == ConfigResource.Type.TOPIC
                                        ? topic(resource.name()).settings()
                                        : Map.of("auto.create.topics.enable", "false"))));
    }

    public CreateTopicsResult createTopics(Collection<NewTopic> topics, CreateTopicsOptions options) {
        Map<String, KafkaFuture<TopicMetadataAndConfig>> each = new HashMap<>();
        topics.forEach(topic -> each.put(topic.name(), now(() -> {
            if (cluster.topics.containsKey(topic.name())) {
                throw new TopicExistsException(topic.name());
            }
            FakeCluster.Topic made = cluster.create(
                    topic.name(), topic.numPartitions(), Objects.requireNonNullElse(topic.configs(), Map.of()));
            return new TopicMetadataAndConfig(made.id(), topic.numPartitions(), 1, configOf(made.settings()));
        })));
        return Link.construct(CreateTopicsResult.class, each);
    }

    public ListOffsetsResult listOffsets(Map<TopicPartition, OffsetSpec> wanted, ListOffsetsOptions options) {
        KafkaFuture<Map<TopicPartition, ListOffsetsResultInfo>> all = later(() -> {
            Map<TopicPartition, ListOffsetsResultInfo> found = new HashMap<>();
            wanted.forEach((partition, which) -> {
                Log log = log(partition);
                long offset = which instanceof OffsetSpec.EarliestSpec
                        ? log.start
                        : log.end(options.isolationLevel() == IsolationLevel.READ_COMMITTED);
                found.put(partition, new ListOffsetsResultInfo(offset, -1, Optional.empty()));
            });
            return found;
        });
        return new ListOffsetsResult(Map.of()) {
            @Override
            public KafkaFuture<Map<TopicPartition, ListOffsetsResultInfo>> all() {
                return all;
            }
        };
    }

    public DeleteRecordsResult deleteRecords(Map<TopicPartition, RecordsToDelete> below, DeleteRecordsOptions options) {
        return new DeleteRecordsResult(forEach(below.keySet(), partition -> {
            Log log = log(partition);
            long offset = below.get(partition).beforeOffset();
            if (!topic(partition.topic()).has(TopicConfig.CLEANUP_POLICY_DELETE)) {
                throw new PolicyViolationException("The topic is only compacted.");
            } else if (offset > log.end()) {
                throw new org.apache.kafka.common.errors.OffsetOutOfRangeException("The offset is beyond the end.");
            }
            world.countIf(offset > log.start, Event.REPARTITION_PURGED);
            log.start = Math.max(log.start, offset);
            return new DeletedRecords(log.start);
        }));
    }

    public ListConsumerGroupOffsetsResult listConsumerGroupOffsets(String id, ListConsumerGroupOffsetsOptions options) {
        if (options.requireStable()) {
            throw new UnsupportedOperationException("The fake admin does not wait for pending offsets.");
        }
        return Link.construct(
                ListConsumerGroupOffsetsResult.class,
                Map.of(CoordinatorKey.byGroupId(id), later(() -> new HashMap<>(cluster.group(id).offsets))));
    }

    /** Lists the open ones, whatever the filter. */
    public ListTransactionsResult listTransactions(ListTransactionsOptions options) {
        KafkaFuture<?> open = later(() -> cluster.transactions.open().stream()
                .map(id -> new TransactionListing(id, 0, TransactionState.ONGOING))
                .toList());
        return Link.construct(
                ListTransactionsResult.class, KafkaFuture.completedFuture(Map.of(FakeCluster.NODE.id(), open)));
    }

    public FenceProducersResult fenceProducers(Collection<String> ids, FenceProducersOptions options) {
        Map<CoordinatorKey, KafkaFuture<?>> each = new HashMap<>();
        for (String id : new TreeSet<>(ids)) {
            each.put(CoordinatorKey.byTransactionalId(id), later(() -> {
                world.trace(link, "fences", id);
                world.countIf(cluster.transactions.fence(id), Event.TRANSACTION_ENDED_BY_ADMIN);
                return null;
            }));
        }
        return Link.construct(FenceProducersResult.class, each);
    }

    public void close(Duration timeout) {
        // Its requests are already on their way.
    }

    private TopicDescription describe(String name) {
        FakeCluster.Topic topic = topic(name);
        List<Node> replicas = List.of(FakeCluster.NODE);
        List<TopicPartitionInfo> partitions = new ArrayList<>();
        topic.logs()
                .forEach(log -> partitions.add(
                        new TopicPartitionInfo(partitions.size(), FakeCluster.NODE, replicas, replicas)));
        return new TopicDescription(name, false, partitions, Set.of(), topic.id());
    }

    private FakeCluster.Topic topic(String name) {
        FakeCluster.Topic topic = cluster.topics.get(name);
        if (topic == null) {
            throw new UnknownTopicOrPartitionException(name);
        }
        return topic;
    }

    private Log log(TopicPartition partition) {
        return topic(partition.topic()).logs().get(partition.partition());
    }

    private static Config configOf(Map<String, String> settings) {
        List<ConfigEntry> entries = new ArrayList<>();
        settings.forEach((key, value) -> entries.add(new ConfigEntry(key, value)));
        return new Config(entries);
    }

    private <K, V> Map<K, KafkaFuture<V>> forEach(Collection<K> keys, Function<K, V> request) {
        Map<K, KafkaFuture<V>> each = new HashMap<>();
        keys.forEach(key -> each.put(key, now(() -> request.apply(key))));
        return each;
    }

    private <T> KafkaFuture<T> now(Supplier<T> request) {
        Answer<T> answer = new Answer<>();
        if (link.isConnected()) {
            answer.settle(request);
        } else {
            world.after(world.between(100, TIMEOUT_MS / 5), () -> answer.settle(request));
        }
        return answer;
    }

    private <T> KafkaFuture<T> later(Supplier<T> request) {
        Answer<T> answer = new Answer<>();
        world.after(world.between(0, world.oneIn(20) ? 500 : 10), () -> answer.settle(request));
        return answer;
    }

    /** Whoever waits for it, or for a future derived from it, lets the world run meanwhile. */
    private final class Answer<T> extends KafkaFutureImpl<T> {
        private final Stage<T> stage = new Stage<>();

        void settle(Supplier<T> request) {
            try {
                if (link.dead || link.cutOffUntilMs > world.milliseconds()) {
                    throw new TimeoutException("The brokers cannot be reached.");
                }
                T value = request.get();
                complete(value);
                stage.complete(value);
            } catch (KafkaException e) {
                completeExceptionally(e);
                stage.completeExceptionally(e);
            }
        }

        @Override
        public CompletionStage<T> toCompletionStage() {
            return stage;
        }

        @Override
        public T get() throws InterruptedException, ExecutionException {
            return stage.get();
        }
    }

    private final class Stage<T> extends CompletableFuture<T> {
        @Override
        public <U> CompletableFuture<U> newIncompleteFuture() {
            return new Stage<>();
        }

        @Override
        public T get() throws InterruptedException, ExecutionException {
            while (!isDone()) {
                link.block(10);
            }
            return super.get();
        }
    }
}
