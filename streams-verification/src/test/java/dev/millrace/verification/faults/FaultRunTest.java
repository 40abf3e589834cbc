package dev.millrace.verification.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Three brokers and three instances under load, and one random fault after another. Under exactly-once nothing may be
 * lost or counted twice, and under at-least-once nothing lost.
 *
 * <p>A fault hits only a process that is taking records. After most, every result so far has to arrive before the next.
 * After the others any output will do, so that the next fault meets a recovery. A failed run keeps its logs and data.
 *
 * <p>Instances that start in the second half of the run ask for a standby. The system properties {@code faults.count}
 * and {@code faults.seed} vary the run.
 */
@Tag("long")
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It freezes a process with a signal.")
class FaultRunTest {
    private static final int FAULTS = Integer.getInteger("faults.count", 100);
    private static final long SEED = Long.getLong("faults.seed", 1);
    private static final int INSTANCES = 3;
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private enum Fault {
        KILL(3),
        KILL_PAST_THE_SESSION(1),
        KILL_AND_DELETE_STATE(2),
        FREEZE(1),
        FREEZE_PAST_THE_SESSION(2),
        KILL_BROKER(1);

        final int inTen;

        Fault(int inTen) {
            this.inTen = inTen;
        }
    }

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path directory;

    private final Random random = new Random(SEED);
    private final Child[] instances = new Child[INSTANCES];
    private int standbys;
    private Launcher launcher;
    private ReplicatedCluster cluster;

    @Test
    void nothingIsLostOrCountedTwice() throws Exception {
        Ledger exact = new Ledger(true);
        Ledger atLeast = new Ledger(false);
        Map<String, Ledger> ledgers = new TreeMap<>(
                Map.of(Shop.output(ShopProcess.EXACTLY_ONCE), exact, Shop.output(ShopProcess.AT_LEAST_ONCE), atLeast));
        say("Seed %d, in %s".formatted(SEED, directory));
        try (Launcher ownLauncher = new Launcher(directory);
                ReplicatedCluster ownCluster = new ReplicatedCluster(ownLauncher, directory)) {
            launcher = ownLauncher;
            cluster = ownCluster;
            cluster.createTopics(Trade.topics(ledgers), Shop.PARTITIONS);
            try (Trade trade = new Trade(cluster.servers(), SEED, ledgers, ShopProcess.GRACE)) {
                Child rehearsal = launcher.rehearse("instance0", ShopProcess.class, arguments(0));
                trade.awaitSettled(rehearsal::requireAlive);
                trade.awaitProgress(rehearsal::requireAlive);
                rehearsal.stop();
                for (int i = 0; i < INSTANCES; i++) {
                    start(i);
                }
                trade.awaitSettled(this::requireAlive);
                injectFaults(trade);

                trade.finish(this::requireAlive);
                for (Child instance : instances) {
                    instance.stop();
                }
                trade.readToEnd();
                say("Survived %d faults: %s".formatted(FAULTS, trade));
            }
        }
        assertThat(atLeast.repeats())
                .as("repeats under at-least-once, which show that the faults hit work in progress")
                .isPositive();
    }

    private void injectFaults(Trade trade) throws IOException, InterruptedException {
        List<Fault> deck = new ArrayList<>();
        boolean settled = true;
        for (int number = 1; number <= FAULTS; number++) {
            standbys = number > FAULTS / 2 ? 1 : 0;
            if (deck.isEmpty()) {
                List.of(Fault.values()).forEach(fault -> deck.addAll(Collections.nCopies(fault.inTen, fault)));
                Collections.shuffle(deck, random);
            }
            Fault fault = deck.remove(0);
            if (fault == Fault.KILL_BROKER) {
                cluster.awaitInSync();
            }
            Thread.sleep(random.nextInt(1_000));
            int working = awaitWorking(random.nextInt(INSTANCES));
            int victim = fault == Fault.KILL_BROKER ? random.nextInt(ReplicatedCluster.BROKERS) : working;
            say("Fault %d: %s %d".formatted(number, fault, victim));
            inject(fault, victim);

            settled = random.nextBoolean() || !settled;
            if (settled) {
                trade.awaitSettled(this::requireAlive);
            } else {
                trade.awaitProgress(this::requireAlive);
            }
        }
    }

    private void inject(Fault fault, int victim) throws IOException, InterruptedException {
        long pastTheSession = ShopProcess.SESSION.toMillis() + 1_000 + random.nextInt(2_000);
        switch (fault) {
            case KILL, KILL_PAST_THE_SESSION, KILL_AND_DELETE_STATE -> {
                instances[victim].close();
                if (fault == Fault.KILL_AND_DELETE_STATE) {
                    Utils.delete(stateOf(victim).toFile());
                }
                Thread.sleep(fault == Fault.KILL_PAST_THE_SESSION ? pastTheSession : 0);
                start(victim);
            }
            case FREEZE, FREEZE_PAST_THE_SESSION -> {
                instances[victim].signal("STOP");
                Thread.sleep(fault == Fault.FREEZE ? 200 + random.nextInt(2_500) : pastTheSession);
                instances[victim].signal("CONT");
            }
            case KILL_BROKER -> cluster.restart(victim);
        }
    }

    /** Returns an instance that is taking records under both guarantees, the preferred one if it is. */
    private int awaitWorking(int preferred) {
        return await("an instance that takes records")
                .atMost(PATIENCE)
                .until(
                        () -> IntStream.range(preferred, preferred + INSTANCES)
                                .mapToObj(i -> i % INSTANCES)
                                .filter(i -> instances[i].last("STATUS ").startsWith(ShopProcess.WORKING))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    private void start(int instance) throws IOException {
        instances[instance] = launcher.start("instance" + instance, ShopProcess.class, arguments(instance));
    }

    private String[] arguments(int instance) {
        return new String[] {cluster.servers(), stateOf(instance).toString(), Integer.toString(standbys)};
    }

    private Path stateOf(int instance) {
        return directory.resolve("state" + instance);
    }

    private void requireAlive() {
        List.of(instances).forEach(Child::requireAlive);
    }

    private static void say(String line) {
        System.out.println(LocalTime.now(ZoneOffset.UTC) + " " + line);
    }
}
