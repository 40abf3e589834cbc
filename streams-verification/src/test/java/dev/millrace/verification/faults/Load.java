package dev.millrace.verification.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Sends some 3,000 seeded page views a second, each with an id of its own, until it is closed. */
final class Load implements AutoCloseable {
    private static final AtomicLong IDS = new AtomicLong();

    private final Producer<String, String> producer;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Future<?> sending;

    Load(String servers) {
        producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", servers), new StringSerializer(), new StringSerializer());
        Random random = new Random(IDS.get());
        sending = timer.scheduleAtFixedRate(
                () -> {
                    for (int i = 0; i < 30; i++) {
                        // The audit reads the input back, so it does not depend on what is acknowledged.
                        Future<?> unused = producer.send(new ProducerRecord<>(
                                "input",
                                "id" + IDS.incrementAndGet(),
                                "page" + random.nextInt(1 + random.nextInt(8_000))));
                    }
                },
                0,
                10,
                TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() throws InterruptedException {
        assertThat(sending).isNotDone();
        timer.shutdown();
        assertThat(timer.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        producer.close();
    }
}
