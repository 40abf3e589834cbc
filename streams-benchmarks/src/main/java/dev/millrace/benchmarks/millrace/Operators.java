package dev.millrace.benchmarks.millrace;

import dev.millrace.benchmarks.pass.Job;
import dev.millrace.benchmarks.pass.Program;
import dev.millrace.benchmarks.pass.Progress;
import dev.millrace.benchmarks.pass.View;
import dev.millrace.streams.KeyValue;
import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.GlobalKTable;
import dev.millrace.streams.kstream.Grouped;
import dev.millrace.streams.kstream.JoinWindows;
import dev.millrace.streams.kstream.KGroupedStream;
import dev.millrace.streams.kstream.SlidingWindows;
import dev.millrace.streams.kstream.StreamJoined;
import dev.millrace.streams.kstream.Suppressed;
import dev.millrace.streams.kstream.Suppressed.BufferConfig;
import dev.millrace.streams.kstream.TimeWindows;
import java.time.Duration;
import org.apache.kafka.common.serialization.Serdes;

/** The topologies of the DSL's operators that no row has. */
final class Operators extends Sketch {
    private static final Duration SECOND = Duration.ofSeconds(1);

    Operators(Job job, Progress progress) {
        super(job, progress);
    }

    void latest() {
        write(byUser().reduce((earlier, view) -> view));
    }

    /** The grace lets most records of an input that is out of order count, but not all. */
    void lateCount() {
        write(byUser().windowedBy(TimeWindows.ofSizeAndGrace(TEN_SECONDS, TEN_SECONDS.multipliedBy(2)))
                .count());
    }

    void hoppingByKey() {
        write(byUser().windowedBy(
                        TimeWindows.ofSizeWithNoGrace(MINUTE.multipliedBy(5)).advanceBy(MINUTE))
                .aggregate(
                        () -> Amounts.NONE, (user, view, amounts) -> amounts.plus(View.amount(view)), Amounts.store()));
    }

    void sliding() {
        write(byUser().windowedBy(SlidingWindows.ofTimeDifferenceWithNoGrace(TEN_SECONDS))
                .count());
    }

    void outerJoin() {
        write(ticked(stream(0))
                .outerJoin(
                        ticked(stream(1)),
                        (left, right) -> left == null || right == null
                                ? Program.UNMATCHED + (left == null ? right : left)
                                : joined(left, right),
                        JoinWindows.ofTimeDifferenceWithNoGrace(SECOND),
                        StreamJoined.with(STRING, STRING, STRING)));
    }

    void tableTableJoin() {
        write(ticked(stream(0))
                .toTable(store(STRING))
                .join(ticked(stream(1)).toTable(store(STRING)), Sketch::joined)
                .toStream());
    }

    /** Ticks for a subtraction too, since the last of them may follow the last addition. */
    void tableGroupBy() {
        write(uncachedTable(0)
                .groupBy((user, view) -> KeyValue.pair(View.page(view), view), Grouped.with(STRING, STRING))
                .aggregate(
                        () -> 0L,
                        (page, view, sum) -> {
                            progress.tick();
                            return sum + View.amount(view);
                        },
                        (page, view, sum) -> {
                            progress.tick();
                            return sum - View.amount(view);
                        },
                        store(Serdes.Long())));
    }

    void uncachedCount() {
        write(byUser().count(store(Serdes.Long()).withCachingDisabled()));
    }

    void suppress() {
        write(byUser().windowedBy(TimeWindows.ofSizeWithNoGrace(SECOND))
                .count()
                .suppress(Suppressed.untilWindowCloses(BufferConfig.unbounded())));
    }

    void globalJoin() {
        GlobalKTable<String, String> firstViews =
                builder.globalTable(job.inputs().get(1), Consumed.with(STRING, STRING));
        write(ticked(stream(0))
                .leftJoin(
                        firstViews, (user, view) -> user, (view, first) -> first == null ? view : joined(view, first)));
    }

    private KGroupedStream<String, String> byUser() {
        return ticked(stream(0)).groupByKey();
    }
}
