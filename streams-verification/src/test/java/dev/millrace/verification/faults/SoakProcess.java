package dev.millrace.verification.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.streams.KafkaStreams;
import dev.millrace.streams.KeyValue;
import dev.millrace.streams.StoreQueryParameters;
import dev.millrace.streams.errors.InvalidStateStoreException;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.QueryableStoreTypes;
import dev.millrace.streams.state.ReadOnlyKeyValueStore;
import dev.millrace.streams.state.ReadOnlyWindowStore;
import dev.millrace.streams.status.TaskStatus;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.utils.Utils;

/**
 * The JVM of the soak. One instance of the {@link Shop} stays throughout. In each round a second one joins, a thread is
 * added, and both leave again; then the process takes a {@link Footprint}. Two threads query both instances all along.
 */
final class SoakProcess {
    static final String APPLICATION = "soak";
    static final Duration GRACE = Duration.ofMinutes(1);

    private static final long STAY_MS = 4_000;
    private static final AtomicLong ANSWERS = new AtomicLong();
    private static volatile KafkaStreams visitor;
    private static volatile boolean ending;

    private SoakProcess() {}

    /** The arguments are the broker and the directory for state. */
    public static void main(String[] args) throws IOException {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> fail(failure));
        Path state = Path.of(args[1]);
        KafkaStreams resident = start(args[0], state.resolve("resident"));
        visitor = resident;
        Thread rounds = Thread.currentThread();
        Child.exitWithParent(() -> {
            ending = true;
            await().forever().until(() -> !rounds.isAlive());
        });
        for (int seed = 0; seed < 2; seed++) {
            Random random = new Random(seed);
            new Thread(() -> query(resident, random), "queries-" + seed).start();
        }

        for (int round = 1; !ending; round++) {
            long answers = ANSWERS.get();
            visitor = start(args[0], state.resolve("visitor"));
            stay(visitor);
            assertThat(resident.addStreamThread()).isPresent();
            stay(resident);
            visitor.close();
            stay(resident);
            assertThat(resident.removeStreamThread()).isPresent();
            stay(resident);
            assertThat(ANSWERS.get()).as("values read by queries").isGreaterThan(answers);
            System.out.println(
                    "ROUND " + round + " " + Footprint.ofThisProcess(state).line());
        }
        resident.close();
        System.out.println("Queries read " + ANSWERS + " values.");
    }

    private static KafkaStreams start(String servers, Path state) {
        KafkaStreams streams = new KafkaStreams(
                Shop.topology(APPLICATION, GRACE), Shop.settings(APPLICATION, servers, state.toString()));
        streams.setUncaughtExceptionHandler(failure -> {
            fail(failure);
            return null;
        });
        streams.start();
        return streams;
    }

    /** Waits until the instance runs tasks, and lets it work for a while. */
    private static void stay(KafkaStreams streams) {
        await().pollInSameThread()
                .atMost(Duration.ofMinutes(2))
                .until(() -> streams.state() == KafkaStreams.State.RUNNING
                        && streams.status().tasks().stream()
                                .anyMatch(task -> task.state() == TaskStatus.State.RUNNING));
        Utils.sleep(STAY_MS);
    }

    private static void query(KafkaStreams resident, Random random) {
        while (!ending) {
            KafkaStreams streams = random.nextBoolean() ? resident : visitor;
            String customer = "c" + random.nextInt(Trade.CUSTOMERS);
            try {
                ReadOnlyKeyValueStore<String, String> totals = streams.store(
                        StoreQueryParameters.fromNameAndType("totals", QueryableStoreTypes.keyValueStore()));
                ReadOnlyWindowStore<String, String> windows = streams.store(
                        StoreQueryParameters.fromNameAndType("windows", QueryableStoreTypes.windowStore()));
                check(totals.get(customer));
                readSlowly(totals.range(customer, "d"));
                readSlowly(windows.fetch(customer, Instant.EPOCH, Instant.now()));
                readSlowly(windows.all());
            } catch (InvalidStateStoreException moved) {
                Utils.sleep(5);
            } catch (IllegalStateException e) {
                assertThat(streams.state().isRunningOrRebalancing()).as("%s", e).isFalse();
            }
        }
    }

    /** Keeps the iterator open for most of the time, so that stores close beneath it. */
    private static void readSlowly(KeyValueIterator<?, String> iterator) {
        try (iterator) {
            for (int i = 0; i < 20 && iterator.hasNext(); i++) {
                KeyValue<?, String> entry = iterator.next();
                check(entry.value);
                Utils.sleep(i % 10 == 0 ? 10 : 0);
            }
        }
    }

    private static void check(String tally) {
        if (tally != null) {
            int space = tally.indexOf(' ');
            assertThat(new BigInteger(tally.substring(space + 1), 16).bitCount())
                    .isEqualTo(Integer.parseInt(tally.substring(0, space)));
            ANSWERS.incrementAndGet();
        }
    }

    private static void fail(Throwable failure) {
        failure.printStackTrace();
        Runtime.getRuntime().halt(1);
    }
}
