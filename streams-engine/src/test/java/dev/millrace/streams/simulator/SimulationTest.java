package dev.millrace.streams.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.tier.Disk;
import dev.millrace.streams.internal.tier.RocksDisk;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SimulationTest extends Simulating {
    private static final int SEEDS = 1_000;
    private static final int FAILURES_SHOWN = 20;

    @Test
    void nothingIsLostOrCountedTwiceUnderAnyFault() {
        Map<Enum<?>, Long> totals = new LinkedHashMap<>();
        Stream.<Enum<?>[]>of(Fault.values(), Event.values()).flatMap(Stream::of).forEach(what -> totals.put(what, 0L));
        List<AssertionError> failures = new ArrayList<>();
        long[] seeds = seeds(SEEDS);
        long startNanos = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        int done = 0;
        long digest = 0;
        for (; done < seeds.length && failures.size() < FAILURES_SHOWN; done++) {
            try {
                Simulation run = run(seeds[done], scenario -> {});
                digest = 31 * digest + run.audit.digest;
                run.world.counts.forEach((what, count) -> totals.merge(what, (long) count, Long::sum));
            } catch (AssertionError e) {
                System.out.println(e.getMessage());
                failures.add(e);
            }
            if (done % 5_000 == 4_999) {
                System.out.printf("%d seeds, %d failed%n", done + 1, failures.size());
            }
        }
        double cpuMs = (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - startNanos) / 1e6;
        System.out.printf(
                "%d seeds, %d failed, %.1f ms of CPU each, digest %x: %s%n",
                done, failures.size(), cpuMs / done, digest, totals);

        if (!failures.isEmpty()) {
            throw failures.get(0);
        } else if (seeds.length >= SEEDS) {
            assertThat(totals)
                    .allSatisfy(
                            (what, count) -> assertThat(count).as("%s", what).isPositive());
        }
    }

    @Test
    void aSeedDecidesTheWholeRun() {
        Set<Long> digests = new HashSet<>();
        for (long seed = 0; seed < 50; seed++) {
            Simulation first = run(seed, scenario -> {});
            Simulation second = run(seed, scenario -> {});
            assertThat(second.audit.digest).as("seed %d", seed).isEqualTo(first.audit.digest);
            assertThat(second.world.counts).as("seed %d", seed).isEqualTo(first.world.counts);
            digests.add(first.audit.digest);
        }
        assertThat(digests).hasSize(50);
    }

    /** A write's point and a crash have no counterpart in RocksDB, so the faults here are those that close the tasks. */
    @Test
    void aRunOnRocksDbIsTheSameAsOnTheFakeDisk() {
        for (StoreKind kind : List.of(StoreKind.KEY_VALUE, StoreKind.WINDOW_WITH_DUPLICATES, StoreKind.VERSIONED)) {
            java.util.function.Consumer<Scenario> onDisk = scenario -> {
                scenario.only(new Probe(kind, true, 0, true), new Probe(StoreKind.SESSION, false, 0, true));
                scenario.settings.put(StreamsConfig.STATE_HEAP_MAX_BYTES_CONFIG, 1);
                scenario.suffer(4, Fault.RESTART, Fault.UNKNOWN_COMMIT);
                scenario.endsInACrash = false;
                scenario.hosts = 1;
                scenario.partitions = 1;
                scenario.records = 60;
            };
            List<Disk> opened = new ArrayList<>();
            Simulation fake = run(1, onDisk);
            try {
                Simulation real = run(
                        1,
                        onDisk.andThen(scenario -> scenario.disks = task -> {
                            opened.add(new RocksDisk(task, null));
                            return opened.get(opened.size() - 1);
                        }));
                assertThat(fake.world.counts).containsKey(Event.READ_FROM_DISK);
                assertThat(real.sights).isEqualTo(fake.sights);
                assertThat(real.audit.digest).isEqualTo(fake.audit.digest);
            } finally {
                opened.forEach(Disk::close);
            }
        }
    }
}
