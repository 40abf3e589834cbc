package dev.millrace.verification.faults;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;

/** Sends a steady, seeded load to the {@link Shop}, and books it and each application's committed output in ledgers. */
final class Trade implements AutoCloseable {
    static final int CUSTOMERS = 2_000;
    static final List<String> INPUTS = List.of("orders", "payments", "regions");

    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final long TICK_MS = 100;
    private static final long ORDER_EVERY_MS = 5;
    private static final long PAYMENT_AFTER_MS = 5_000;

    private final Map<String, Ledger> ledgers;
    private final long mostOwed;
    private final Producer<String, String> producer;
    private final ExecutorService threads = Executors.newFixedThreadPool(2);
    private final AtomicReference<Throwable> failure = new AtomicReference<>();
    private final Future<?> sending;
    private final Future<?> reading;
    private volatile boolean sends = true;
    private volatile boolean reads = true;
    private volatile int orders;

    /** The ledgers are by output topic. The load waits for output that is half the grace behind, so none is late. */
    Trade(String servers, long seed, Map<String, Ledger> ledgers, Duration grace) {
        this.ledgers = ledgers;
        // Each order calls for at least three results.
        mostOwed = 3 * grace.toMillis() / 2 / ORDER_EVERY_MS;
        producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", servers, "delivery.timeout.ms", 600_000, "max.block.ms", 600_000),
                new StringSerializer(),
                new StringSerializer());
        long start = System.currentTimeMillis();
        for (int customer = 0; customer < CUSTOMERS; customer++) {
            send("regions", start - 1, "c" + customer, Order.regionOf(customer));
        }
        producer.flush();
        sending = inBackground(() -> sendOrders(new Random(seed), start));
        reading = inBackground(() -> read(servers));
    }

    static List<String> topics(Map<String, Ledger> ledgers) {
        List<String> topics = new ArrayList<>(INPUTS);
        topics.addAll(ledgers.keySet());
        return topics;
    }

    /** Waits until each application has delivered something more. */
    void awaitProgress(Runnable check) {
        for (Ledger ledger : ledgers.values()) {
            long before = ledger.results();
            awaitThat("more output", () -> ledger.results() > before, check);
        }
    }

    /** Waits until each application has delivered all that the input so far calls for. */
    void awaitSettled(Runnable check) {
        Map<Ledger, Long> owed = new HashMap<>();
        ledgers.values().forEach(ledger -> owed.put(ledger, ledger.owed()));
        owed.forEach((ledger, count) -> awaitThat("every result", () -> ledger.settled() >= count, check));
    }

    /** Ends the load and waits for its results. */
    void finish(Runnable check) throws ExecutionException, InterruptedException {
        sends = false;
        sending.get();
        awaitSettled(check);
    }

    /** Reads the output to its end, where a late repeat would be. The applications must have stopped. */
    void readToEnd() throws ExecutionException, InterruptedException {
        reads = false;
        reading.get();
        requireNoFailure();
    }

    @Override
    public void close() {
        sends = false;
        reads = false;
        threads.shutdownNow();
        producer.close(Duration.ZERO);
    }

    @Override
    public String toString() {
        return orders + " orders; " + ledgers.values();
    }

    private void awaitThat(String what, BooleanSupplier condition, Runnable check) {
        long ticks = PATIENCE.toMillis() / TICK_MS;
        do {
            Utils.sleep(TICK_MS);
            check.run();
            requireNoFailure();
            if (--ticks < 0) {
                throw new AssertionError("Waited " + PATIENCE + " in vain for " + what + ". " + this);
            }
        } while (!condition.getAsBoolean());
    }

    private void requireNoFailure() {
        Throwable first = failure.get();
        if (first != null) {
            throw new AssertionError(first.getMessage(), first);
        }
    }

    private Future<?> inBackground(Runnable work) {
        return threads.submit(() -> {
            try {
                work.run();
            } catch (RuntimeException | AssertionError e) {
                failure.compareAndSet(null, e);
            }
        });
    }

    /** Two orders in three are paid, some seconds later, so that a fault finds them waiting in the join's stores. */
    private void sendOrders(Random random, long start) {
        int[] inTotal = new int[CUSTOMERS];
        int[] inWindow = new int[CUSTOMERS];
        Queue<Order> unpaid = new ArrayDeque<>();
        for (int id = 0; sends; id++) {
            long time = start + id * ORDER_EVERY_MS;
            if (id * ORDER_EVERY_MS % TICK_MS == 0) {
                do {
                    Utils.sleep(TICK_MS);
                } while (sends
                        && ledgers.values().stream().anyMatch(ledger -> ledger.owed() - ledger.settled() > mostOwed));
            }
            if (time % Shop.WINDOW_MS < ORDER_EVERY_MS) {
                inWindow = new int[CUSTOMERS];
            }
            int customer = random.nextInt(CUSTOMERS);
            Order order = new Order(id, customer, time, inTotal[customer]++, inWindow[customer]++);
            ledgers.values().forEach(ledger -> ledger.ordered(order));
            send("orders", time, Integer.toString(id), order.value());
            orders = id + 1;
            if (random.nextInt(3) > 0) {
                unpaid.add(order);
            }
            if (!unpaid.isEmpty() && unpaid.element().timestamp() + PAYMENT_AFTER_MS <= time) {
                Order due = unpaid.remove();
                ledgers.values().forEach(ledger -> ledger.paid(due));
                send("payments", time, Integer.toString(due.id()), due.payment());
            }
        }
    }

    private void send(String topic, long timestamp, String key, String value) {
        Future<?> unused = producer.send(new ProducerRecord<>(topic, null, timestamp, key, value), (sent, error) -> {
            if (error != null) {
                failure.compareAndSet(null, error);
            }
        });
    }

    private void read(String servers) {
        List<TopicPartition> partitions = ledgers.keySet().stream()
                .flatMap(topic -> IntStream.range(0, Shop.PARTITIONS).mapToObj(i -> new TopicPartition(topic, i)))
                .toList();
        try (Consumer<String, String> consumer = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers", servers,
                        "isolation.level", "read_committed",
                        "auto.offset.reset", "earliest"),
                new StringDeserializer(),
                new StringDeserializer())) {
            consumer.assign(partitions);
            while (reads
                    || consumer.endOffsets(partitions).entrySet().stream()
                            .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                consumer.poll(Duration.ofMillis(200))
                        .forEach(result -> ledgers.get(result.topic()).take(result.key(), result.value()));
            }
        }
    }
}
