package dev.millrace.broker;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Timer;

/** The requests that the dev broker makes of itself. */
final class BrokerAdmin implements AutoCloseable {
    private static final String PROBE = "dev-broker";
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int BACKOFF_MILLIS = 20;

    private final Admin admin;

    BrokerAdmin(String bootstrapServers) {
        admin = Admin.create(Map.of(
                AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers,
                AdminClientConfig.CLIENT_ID_CONFIG, PROBE,
                AdminClientConfig.RETRY_BACKOFF_MS_CONFIG, BACKOFF_MILLIS));
    }

    /** Asks each coordinator a question, which makes the broker create and load its log, and leaves no trace. */
    void awaitCoordinators(boolean withTransactions) {
        KafkaFuture<?> groups = admin.listConsumerGroupOffsets(PROBE).all();
        KafkaFuture<?> transactions = admin.describeTransactions(withTransactions ? List.of(PROBE) : List.of())
                .all();
        await(groups);
        try {
            await(transactions);
        } catch (TransactionalIdNotFoundException expected) {
            // Only a coordinator that has loaded its log can say so.
        }
    }

    void createTopic(String name, int partitions, Map<String, String> settings) {
        await(admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1).configs(settings)))
                .all());
        Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
        for (int partition = 0; partition < partitions; partition++) {
            ends.put(new TopicPartition(name, partition), OffsetSpec.latest());
        }
        Timer timer = Time.SYSTEM.timer(PATIENCE);
        while (true) {
            try {
                // Asked for the offsets of a topic that the broker has not heard of yet, the client logs an error.
                await(admin.describeTopics(List.of(name)).allTopicNames());
                await(admin.listOffsets(ends).all());
                return;
            } catch (RetriableException e) {
                timer.sleep(BACKOFF_MILLIS);
                if (timer.isExpired()) {
                    throw e;
                }
            }
        }
    }

    static void await(KafkaFuture<?> answer) {
        try {
            answer.get();
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e);
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
