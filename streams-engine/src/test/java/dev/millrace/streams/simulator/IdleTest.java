package dev.millrace.streams.simulator;

import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.kstream.EmitStrategy;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Reducer;
import dev.millrace.streams.kstream.Repartitioned;
import dev.millrace.streams.kstream.Suppressed;
import dev.millrace.streams.kstream.TimeWindowedKStream;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.kstream.Windowed;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A backlog and then silence, under faults that hold tasks up for longer than their windows last. */
class IdleTest extends Simulating {
    private static final int RECORDS = 40;

    @Test
    void finalResultsOfFinalResultsHaveEveryRecordOnce() {
        for (long seed : seeds(60)) {
            Simulation run = new Simulation(seed, Long.getLong("seed") != null);
            TwoLevels subject = new TwoLevels(seed % 2 == 0, new HashSet<>());
            run.scenario.only(subject);
            run.scenario.records = 0;
            if (!run.scenario.exactlyOnce) {
                // Without a transaction, later records overtake one that is lost, and close its window themselves.
                run.scenario.faults.replaceAll(fault -> fault == Fault.LOST_RECORD ? Fault.CRASH : fault);
            }
            run.scenario.settings.put(StreamsConfig.STREAM_TIME_IDLE_ADVANCE_MS_CONFIG, 100);
            run.world.after(0, () -> run.feed.backlog(RECORDS, 200));
            run.silentUntil = () -> subject.found().size() == RECORDS;
            run.run(directory);
        }
    }

    @Test
    void anOutageIsNoIdleTime() {
        for (long seed : seeds(5)) {
            Simulation run = new Simulation(seed, Long.getLong("seed") != null);
            TwoLevels subject = new TwoLevels(true, new HashSet<>());
            run.scenario.only(subject);
            run.scenario.suffer(0, Fault.CUT_OFF);
            run.scenario.records = 0;
            run.scenario.hosts = 1;
            run.scenario.partitions = 1;
            run.scenario.troubleMs = 3_000;
            run.scenario.settings.put(StreamsConfig.STREAM_TIME_IDLE_ADVANCE_MS_CONFIG, 100);
            run.world.after(0, () -> run.feed.backlog(1, 1));
            run.world.after(1_000, () -> run.hosts.get(0).process.cutOffUntilMs = run.world.milliseconds() + 1_000);
            // The outage is shorter than a session, so the task stays. With it counted, the window would have closed.
            run.world.after(2_800, () -> run.feed.backlog(1, 1));
            run.silentUntil = () -> subject.found().size() == 2;
            run.run(directory);
        }
    }

    /** The ids in windows of two seconds, and beyond a repartition those results in windows of the same size. */
    private record TwoLevels(boolean suppresses, Set<String> found) implements Subject {
        @Override
        public void build(StreamsBuilder builder, KStream<String, String> stream, String name, Simulation run) {
            KStream<String, String> moved = finals(stream)
                    .repartition(Repartitioned.<String, String>as("finals").withStreamPartitioner(run::partitionOf));
            finals(moved).to(name, run.byKey());
        }

        private KStream<String, String> finals(KStream<String, String> ids) {
            TimeWindowedKStream<String, String> windows =
                    ids.groupByKey().windowedBy(TimeWindows.ofSizeWithNoGrace(Duration.ofSeconds(2)));
            Reducer<String> join = (some, more) -> some + "," + more;
            KTable<Windowed<String>, String> table = suppresses
                    ? windows.reduce(join).suppress(Suppressed.untilWindowCloses(Suppressed.BufferConfig.unbounded()))
                    : windows.emitStrategy(EmitStrategy.onWindowClose()).reduce(join);
            return table.toStream((window, all) -> window.key());
        }

        @Override
        public Check check(Simulation run) {
            return new Check() {
                @Override
                public String output(Log.Entry entry, Audit.Task task) {
                    List<String> again = Stream.of(entry.value().split(","))
                            .filter(id -> !found.add(id))
                            .toList();
                    return again.isEmpty() || !run.scenario.exactlyOnce ? null : "has committed " + again + " twice";
                }

                @Override
                public String verify(Audit.Task task) {
                    return null;
                }
            };
        }
    }
}
