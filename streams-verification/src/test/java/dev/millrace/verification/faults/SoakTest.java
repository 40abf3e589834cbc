package dev.millrace.verification.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.broker.DevBroker;
import dev.millrace.verification.faults.Footprint.Resource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Runs a {@link SoakProcess} under load for {@code soak.minutes}, 30 by default. Nothing that it holds may grow. */
class SoakTest {
    private static final Duration LENGTH = Duration.ofMinutes(Long.getLong("soak.minutes", 30));
    private static final List<String> RESIDENT_HEAP = List.of("-Xms128m", "-Xmx128m", "-XX:+AlwaysPreTouch");

    @Test
    @Tag("long")
    @EnabledOnOs(value = OS.LINUX, disabledReason = "It reads /proc.")
    void nothingGrows(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) throws Exception {
        Map<String, Ledger> ledgers = Map.of(Shop.output(SoakProcess.APPLICATION), new Ledger(true));
        Path state = directory.resolve("state");
        List<Footprint> run = new ArrayList<>();
        System.out.println("In " + directory);
        try (Launcher launcher = new Launcher(directory);
                DevBroker broker = DevBroker.start()) {
            Trade.topics(ledgers).forEach(topic -> broker.createTopic(topic, Shop.PARTITIONS));
            try (Trade trade = new Trade(broker.bootstrapServers(), 1, ledgers, SoakProcess.GRACE)) {
                Child soak = launcher.start(
                        "soak", RESIDENT_HEAP, SoakProcess.class, broker.bootstrapServers(), state.toString());
                for (long end = System.nanoTime() + LENGTH.toNanos(); System.nanoTime() - end < 0; ) {
                    Thread.sleep(1_000);
                    trade.awaitSettled(soak::requireAlive);
                    String sample = soak.last("ROUND " + (run.size() + 1) + " ");
                    if (!sample.isEmpty()) {
                        run.add(Footprint.parse(sample));
                        System.out.println(run.get(run.size() - 1));
                    }
                }
                trade.finish(soak::requireAlive);
                soak.stop();
                trade.readToEnd();
                System.out.printf("%d rounds, %s%n", run.size(), trade);
            }
        }
        try (Stream<Path> files = Files.walk(state)) {
            assertThat(files)
                    .as("RocksDB's files")
                    .anyMatch(file -> file.toString().endsWith(".sst"));
        }
        System.out.printf(
                "Second third: %s%nLast third: %s%n", Footprint.medianOfThird(run, 1), Footprint.medianOfThird(run, 2));
        assertThat(run.size()).as("rounds").isGreaterThanOrEqualTo((int) LENGTH.toMinutes());
        assertThat(Footprint.growing(run)).isEmpty();
    }

    @Test
    void aLeakShowsAndASawToothDoesNot() {
        List<Footprint> run = IntStream.range(0, 90)
                .mapToObj(round -> Footprint.of(
                        30_000 + 200 * round,
                        90_000 + 1_000 * Math.min(round, 25),
                        100 + round,
                        30,
                        5_000 + round % 6 * 900))
                .toList();
        assertThat(Footprint.growing(run)).containsExactly(Resource.HEAP_KIB, Resource.FILE_HANDLES);
    }
}
