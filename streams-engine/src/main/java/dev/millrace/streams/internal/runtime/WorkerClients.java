package dev.millrace.streams.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.streams.AutoOffsetReset;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.cluster.Limits;
import dev.millrace.streams.internal.cluster.Topics;
import dev.millrace.streams.internal.group.Group;
import dev.millrace.streams.internal.group.MemberId;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;

/** Makes one worker's clients. Constructing it checks their settings, and touches no network. */
final class WorkerClients {
    private static final int MAX_BATCH_BYTES = 256 << 10;
    private static final int MIN_BATCH_BYTES = 16 << 10;
    private static final long DEFAULT_BUFFER_BYTES = 32 << 20;

    private static final int DEFAULT_REQUEST_BYTES = 1 << 20;
    private static final int MAX_FETCH_BYTES = 4 << 20;
    private static final int FETCH_SHARE_OF_HEAP = 64;

    final MemberId member;
    final String consumerId;
    final String restoreConsumerId;
    final String producerId;
    final AutoOffsetReset resetPolicy;

    /** Whether the user chose it. */
    final boolean hasOwnResetPolicy;

    final Cadence cadence;
    final long sessionMs;

    /** Whether the static member id is ours, from the state directory, rather than the user's. */
    final boolean hasDerivedInstanceId;

    private final Shared shared;
    private final Map<String, Object> consumer;
    private final Map<String, Object> producer;

    WorkerClients(String name, MemberId member, Shared shared) {
        StreamsConfig config = shared.config();
        this.shared = shared;
        this.member = member;
        this.consumerId = name + "-consumer";
        this.restoreConsumerId = name + "-restore-consumer";
        this.producerId = name + "-producer";
        this.consumer = config.getMainConsumerConfigs(config.applicationId(), consumerId, member.thread());
        this.hasDerivedInstanceId =
                consumer.putIfAbsent(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, member.toString()) == null;
        this.sessionMs = numberOf(consumer.get(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG));
        this.producer = config.getProducerConfigs(producerId);
        this.resetPolicy =
                StartOffsets.parse(String.valueOf(consumer.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none")));
        this.hasOwnResetPolicy = Stream.of("", StreamsConfig.CONSUMER_PREFIX, StreamsConfig.MAIN_CONSUMER_PREFIX)
                .anyMatch(prefix -> config.originals().get(prefix + ConsumerConfig.AUTO_OFFSET_RESET_CONFIG) != null);
        Long intervalMs = config.getLong(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG);
        Cadence asked = intervalMs == null ? Cadence.ADAPTIVE : Cadence.every(intervalMs);
        if (config.exactlyOnce()) {
            producer.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, member.transactionalId(config.applicationId()));
            this.cadence = asked.within(numberOf(producer.get(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG)));
        } else {
            this.cadence = asked;
        }
    }

    /** It outlives the process, so a restart takes its predecessor's place and ends its transaction at once. */
    static MemberId identityOf(int thread, Shared shared) {
        StreamsConfig config = shared.config();
        Object given = config.getMainConsumerConfigs(config.applicationId(), "", thread)
                .get(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG);
        return given == null
                ? shared.directory().identity(thread)
                : new MemberId(UUID.nameUUIDFromBytes(given.toString().getBytes(UTF_8)), thread);
    }

    Group.Identity identity() {
        return new Group.Identity(shared.directory().process, member, sessionMs);
    }

    /** Only a static member id that the user chose keeps its place by default. */
    GroupMembershipOperation membershipOnClose(GroupMembershipOperation asked) {
        return asked == GroupMembershipOperation.DEFAULT && hasDerivedInstanceId
                ? GroupMembershipOperation.LEAVE_GROUP
                : asked;
    }

    /** A consumer that joins beside the worker's own, and so must not take its place. */
    Consumer<byte[], byte[]> visitor(Map<String, Object> groupSettings) {
        Map<String, Object> settings = new HashMap<>(consumer);
        settings.putAll(groupSettings);
        settings.remove(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG);
        return shared.clients().getConsumer(settings);
    }

    Consumer<byte[], byte[]> consumer(Map<String, Object> groupSettings) {
        Map<String, Object> settings =
                withFetchSize(consumer, topics -> topics.layout().inputPartitions());
        settings.putAll(groupSettings);
        return shared.clients().getConsumer(settings);
    }

    Consumer<byte[], byte[]> restoreConsumer() {
        Map<String, Object> settings = shared.config().getRestoreConsumerConfigs(restoreConsumerId);
        return shared.clients().getRestoreConsumer(withFetchSize(settings, Topics::writtenPartitions));
    }

    /** A worker waits for each fetch, so few partitions get larger ones. Every partition may have one in the heap. */
    private Map<String, Object> withFetchSize(Map<String, Object> given, ToIntFunction<Topics> partitions) {
        Map<String, Object> settings = new HashMap<>(given);
        Topics topics = shared.supervisor().topics();
        if (topics != null) {
            long room =
                    Runtime.getRuntime().maxMemory() / FETCH_SHARE_OF_HEAP / Math.max(1, partitions.applyAsInt(topics));
            settings.putIfAbsent(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, (int)
                    Math.max(ConsumerConfig.DEFAULT_MAX_PARTITION_FETCH_BYTES, Math.min(MAX_FETCH_BYTES, room)));
        }
        return settings;
    }

    Publisher publisher(Topics topics) {
        Map<String, Object> settings = new HashMap<>(producer);
        // An open batch takes its full size from the buffer, and a full one has to fit the topic's limit.
        long buffer = numberOf(settings.getOrDefault(ProducerConfig.BUFFER_MEMORY_CONFIG, DEFAULT_BUFFER_BYTES));
        long affordable = Math.max(MIN_BATCH_BYTES, buffer / (2L * Math.max(1, topics.writtenPartitions())));
        long batch =
                Math.min(Math.min(affordable, buffer), Math.min(MAX_BATCH_BYTES, topics.lowestMaxMessageBytes() / 2));
        settings.putIfAbsent(ProducerConfig.BATCH_SIZE_CONFIG, (int) batch);
        int request =
                (int) numberOf(settings.getOrDefault(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, DEFAULT_REQUEST_BYTES));
        // A topic's limit applies to the compressed size, which is not known beforehand.
        boolean plain = "none".equals(settings.getOrDefault(ProducerConfig.COMPRESSION_TYPE_CONFIG, "none"));
        Producer<byte[], byte[]> made = shared.clients().getProducer(settings);
        return new Publisher(
                made,
                shared.config().exactlyOnce(),
                shared.brokers(),
                topic -> {
                    Limits limits = topics.limits().getOrDefault(topic, Limits.UNKNOWN);
                    return limits.withMaxBytes(plain ? Math.min(request, limits.maxBytes()) : request);
                },
                wantsCourier(made));
    }

    /** It needs a spare core. A wrapper, an interceptor or a partitioner may rely on the thread that has the record. */
    private boolean wantsCourier(Producer<?, ?> made) {
        return made.getClass() == KafkaProducer.class
                && !producer.containsKey(ProducerConfig.INTERCEPTOR_CLASSES_CONFIG)
                && !producer.containsKey(ProducerConfig.PARTITIONER_CLASS_CONFIG)
                && shared.config().getInt(StreamsConfig.NUM_STREAM_THREADS_CONFIG)
                        < Runtime.getRuntime().availableProcessors();
    }

    private static long numberOf(@Nullable Object setting) {
        return Long.parseLong(String.valueOf(setting).trim());
    }
}
