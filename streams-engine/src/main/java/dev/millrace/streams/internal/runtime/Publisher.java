package dev.millrace.streams.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.streams.errors.ProductionExceptionHandler;
import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.cluster.Brokers;
import dev.millrace.streams.internal.cluster.Limits;
import dev.millrace.streams.internal.cluster.Obstacle;
import dev.millrace.streams.internal.core.Copies;
import dev.millrace.streams.internal.task.Output;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * One producer's life: its sends, and the commits that they belong to. The first failure sticks, even if user code
 * swallows the exception, and nothing is committed after it; the worker then replaces the whole publisher.
 *
 * <p>The worker's thread calls it. The producer's thread reports through callbacks, and {@link #close} may come from
 * any thread.
 */
final class Publisher implements Output {
    static final Duration OFFSET_COMMIT_TIMEOUT = Duration.ofSeconds(10);

    /** The most that the producer allows for a batch's and a record's own fields. */
    private static final int RECORD_OVERHEAD = 61 + 21 + 1;

    private final Producer<byte[], byte[]> producer;
    private final boolean transactional;
    private final Brokers brokers;
    private final Map<String, Channel> topics = new HashMap<>();
    private final Map<TopicPartition, Channel> changelogs = new HashMap<>();
    private final AtomicReference<RuntimeException> failure = new AtomicReference<>();

    private final Queue<Runnable> refusals = new ConcurrentLinkedQueue<>();
    private final Function<String, Limits> limits;
    private final @Nullable Courier courier;
    private boolean begun;

    /**
     * Makes a publisher.
     *
     * @param withCourier whether another thread may call the producer's {@code send}
     */
    Publisher(
            Producer<byte[], byte[]> producer,
            boolean transactional,
            Brokers brokers,
            Function<String, Limits> limits,
            boolean withCourier) {
        this.courier = withCourier ? new Courier(producer, this::hasFailed) : null;
        this.limits = limits;
        this.producer = producer;
        this.transactional = transactional;
        this.brokers = brokers;
    }

    /** Aborts whatever an earlier producer of this worker left open. */
    void initialize() {
        if (transactional) {
            try {
                producer.initTransactions();
            } catch (TimeoutException e) {
                throw new TimeoutException(
                        "No transaction coordinator answered. If the brokers are up, check their transaction.state.log.* settings, or choose processing.guarantee=at_least_once");
            }
        }
    }

    @Override
    public Destination topic(String name) {
        Channel channel = topics.get(name);
        if (channel == null) {
            try {
                channel = new Channel(name, false);
                brokers.awaitLeaders(Map.of(name, channel.partitionCount()));
            } catch (RuntimeException e) {
                throw fail(name, e);
            }
            topics.put(name, channel);
        }
        return channel;
    }

    @Override
    public Destination changelog(TopicPartition partition) {
        // The set-up has waited for its leaders.
        Channel channel = new Channel(partition.topic(), true);
        changelogs.put(partition, channel);
        return channel;
    }

    /** Gets the last few records on their way. */
    void dispatch() {
        if (courier != null) {
            courier.dispatch();
        }
    }

    boolean hasSent() {
        return begun;
    }

    @Override
    public void flush() {
        boolean again;
        do {
            if (courier != null) {
                courier.drain();
            }
            producer.flush();
            // A handler may send dead letters.
            again = !refusals.isEmpty();
            check();
        } while (again);
    }

    @Override
    public boolean hasFailed() {
        return failure.get() != null;
    }

    /** Commits the input offsets, with everything sent if there is a transaction, and gives the new ends of the changelogs written. */
    Map<TopicPartition, Long> commit(Map<TopicPartition, OffsetAndMetadata> offsets, Consumer<?, ?> consumer) {
        if (transactional) {
            begin();
            sendOffsets(offsets, consumer);
            producer.commitTransaction();
        } else {
            consumer.commitSync(offsets, OFFSET_COMMIT_TIMEOUT);
        }
        begun = false;
        topics.values().forEach(channel -> channel.partitionCount = 0);
        Map<TopicPartition, Long> ends = new HashMap<>();
        changelogs.forEach((partition, channel) -> {
            if (channel.end > 0) {
                ends.put(partition, channel.end);
                channel.end = 0;
            }
        });
        return ends;
    }

    Producer<?, ?> producer() {
        return producer;
    }

    /** The first failure, which explains whatever was thrown after it. */
    @Nullable
    RuntimeException failure() {
        return failure.get();
    }

    /** Puts refused records to their handlers, and throws the first failure. */
    void check() {
        for (Runnable refusal = refusals.poll(); refusal != null; refusal = refusals.poll()) {
            refusal.run();
        }
        throwFailure();
    }

    private void throwFailure() {
        RuntimeException first = failure.get();
        if (first != null) {
            throw first;
        }
    }

    /** With time to do so, this aborts an open transaction, so that readers need not wait for its timeout. */
    void close(Duration timeout) {
        try {
            producer.close(timeout);
        } finally {
            if (courier != null) {
                courier.close();
            }
        }
    }

    private void sendOffsets(Map<TopicPartition, OffsetAndMetadata> offsets, Consumer<?, ?> consumer) {
        try {
            producer.sendOffsetsToTransaction(offsets, consumer.groupMetadata());
        } catch (KafkaException e) {
            // The client gives this denial neither a type of its own nor the topic.
            if (String.valueOf(e.getMessage()).contains("Topic authorization failed")) {
                throw Obstacle.deniedTopics(
                        "Read",
                        offsets.keySet().stream().map(TopicPartition::topic).toList(),
                        e);
            }
            throw e;
        }
    }

    private void begin() {
        if (!begun && transactional) {
            producer.beginTransaction();
        }
        begun = true;
    }

    private RuntimeException fail(String topic, Exception error) {
        RuntimeException explained;
        if (Remedy.isRefusedRecord(error)) {
            explained = new StreamsException(
                    ("A record for the topic \"%s\" was refused: %s Correct the record, or raise max.request.size and"
                                    + " the topic's limits if it is as it should be.")
                            .formatted(topic, error.getMessage()),
                    error);
        } else if (error instanceof TopicAuthorizationException denied) {
            // A transaction fails all of its sends with the first denial.
            explained = Obstacle.deniedTopics(
                    "Write",
                    denied.unauthorizedTopics().isEmpty() ? List.of(topic) : denied.unauthorizedTopics(),
                    error);
        } else {
            explained = error instanceof RuntimeException unchecked ? unchecked : new KafkaException(error);
        }
        return failure.compareAndSet(null, explained) ? explained : requireNonNull(failure.get());
    }

    private final class Channel implements Destination, Callback {
        private final String topic;
        private final boolean tracksEnd;
        private final Limits limit;
        private final long openedMs = System.currentTimeMillis();

        /** Written by the producer's thread, and read after a flush, which orders the two. */
        private long end;

        /** Zero until it is asked for, and again after each commit, since a topic can grow. */
        private int partitionCount;

        Channel(String topic, boolean tracksEnd) {
            this.topic = topic;
            this.tracksEnd = tracksEnd;
            this.limit = limits.apply(topic);
        }

        @Override
        public int partitionCount() {
            try {
                if (partitionCount == 0) {
                    partitionCount = producer.partitionsFor(topic).size();
                }
                return partitionCount;
            } catch (RuntimeException e) {
                throw fail(topic, e instanceof TimeoutException && isMissing() ? missing() : e);
            }
        }

        @Override
        public void send(
                @Nullable Integer partition,
                byte @Nullable [] key,
                byte @Nullable [] value,
                long timestamp,
                Headers headers,
                @Nullable Refusal refusal) {
            throwFailure();

            boolean later = courier != null && refusal == null;
            ProducerRecord<byte[], byte[]> record =
                    new ProducerRecord<>(topic, partition, timestamp, key, value, later ? Copies.of(headers) : headers);
            try {
                begin();
                if (courier != null && later) {
                    courier.send(record, this);
                } else {
                    Future<?> unused = producer.send(record, refusal == null ? this : watching(record, refusal));
                }
            } catch (RuntimeException e) {
                throw fail(topic, e);
            }
        }

        private Callback watching(ProducerRecord<byte[], byte[]> record, Refusal refusal) {
            return (metadata, error) -> {
                if (error != null && Remedy.concernsOneRecord(error)) {
                    refusals.add(() -> decide(refusal, record, error));
                } else {
                    onCompletion(metadata, error);
                }
            };
        }

        private void decide(Refusal refusal, ProducerRecord<byte[], byte[]> record, Exception error) {

            ProductionExceptionHandler.Result result;
            try {
                result = refusal.decide(record, error);
            } catch (RuntimeException e) {
                // In a doomed transaction the dead letter cannot be sent either.
                throw fail(topic, transactional ? error : e);
            }
            if (result == ProductionExceptionHandler.Result.FAIL && error instanceof RetriableException) {
                throw fail(
                        topic,
                        new StreamsException(
                                "A record for the topic \"%s\" timed out, and its handler chose to fail."
                                        .formatted(topic),
                                error));
            }
            if (transactional || result != ProductionExceptionHandler.Result.RESUME) {
                throw fail(topic, error);
            }
        }

        @Override
        public @Nullable RuntimeException objection(
                byte @Nullable [] key, byte @Nullable [] value, long timestamp, Headers headers) {
            long size = RECORD_OVERHEAD + sizeOf(key) + sizeOf(value);
            for (Header header : headers) {
                size += sizeOf(header.key().getBytes(UTF_8)) + sizeOf(header.value());
            }
            return limit.objection(size, key != null, timestamp, openedMs);
        }

        /** With its length, which is a zigzag varint of seven bits a byte. */
        private static long sizeOf(byte @Nullable [] bytes) {
            return bytes == null ? 1 : (39L - Integer.numberOfLeadingZeros(bytes.length)) / 7 + bytes.length;
        }

        @Override
        public void onCompletion(RecordMetadata metadata, @Nullable Exception error) {
            if (error != null) {
                RuntimeException unused = fail(topic, error);
            } else if (tracksEnd) {
                end = metadata.offset() + 1;
            }
        }

        private boolean isMissing() {
            try {
                return brokers.describe(List.of(topic)).isEmpty();
            } catch (RuntimeException outage) {
                return false;
            }
        }

        private Obstacle missing() {
            return new Obstacle(
                    "The cluster has no sink topic \"%s\". Create it, or correct the name.".formatted(topic));
        }
    }
}
