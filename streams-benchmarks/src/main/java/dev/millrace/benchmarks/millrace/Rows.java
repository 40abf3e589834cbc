package dev.millrace.benchmarks.millrace;

import dev.millrace.benchmarks.pass.Additions;
import dev.millrace.benchmarks.pass.Job;
import dev.millrace.benchmarks.pass.Progress;
import dev.millrace.benchmarks.pass.SlowCall;
import dev.millrace.benchmarks.pass.View;
import dev.millrace.streams.KeyValue;
import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.Grouped;
import dev.millrace.streams.kstream.JoinWindows;
import dev.millrace.streams.kstream.KGroupedStream;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Repartitioned;
import dev.millrace.streams.kstream.SessionWindows;
import dev.millrace.streams.kstream.StreamJoined;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.state.WindowStore;
import java.time.Duration;
import java.util.BitSet;
import java.util.Locale;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;

/** The topologies of the rows and of the further measurements. */
final class Rows extends Sketch {
    private static final int OVERLAP = 5;

    Rows(Job job, Progress progress) {
        super(job, progress);
    }

    void filter() {
        write(humans().mapValues(view -> view.toUpperCase(Locale.ROOT)));
    }

    void count() {
        write(ticked(stream(0)).groupByKey().count());
    }

    void queriedCount() {
        write(ticked(stream(0)).groupByKey().count(Materialized.as(QueriedCounts.STORE)));
    }

    void expiringCount(Runnable forEachRecord) {
        write(stream(0)
                .peek((user, view) -> {
                    forEachRecord.run();
                    progress.tick();
                })
                .groupByKey()
                .count(Additions.withTimeToLive(store(Serdes.Long()), MINUTE)));
    }

    void mapValues() {
        write(ticked(stream(0)).mapValues(view -> view.toUpperCase(Locale.ROOT)));
    }

    void slowCalls() {
        write(ticked(Additions.mapValuesConcurrently(stream(0), SlowCall::echo, SlowCall.IN_FLIGHT)));
    }

    void tumbling() {
        countByMinute(humans(), Duration.ZERO);
    }

    void minuteCount() {
        countByMinute(ticked(stream(0)), Duration.ZERO);
    }

    void rekey() {
        KStream<String, String> byPage =
                stream(0).selectKey((user, view) -> View.page(view)).repartition(Repartitioned.with(STRING, STRING));
        countByMinute(ticked(byPage), wholeInput());
    }

    void hopping(Materialized<String, Amounts, WindowStore<Bytes, byte[]>> store) {
        int[] windows = {0};
        stream(0)
                .groupBy((user, view) -> View.page(view), Grouped.with(STRING, STRING))
                .windowedBy(TimeWindows.ofSizeAndGrace(MINUTE.multipliedBy(OVERLAP), wholeInput())
                        .advanceBy(MINUTE))
                .aggregate(
                        () -> Amounts.NONE,
                        (page, view, amounts) -> {
                            if (++windows[0] == OVERLAP) {
                                windows[0] = 0;
                                progress.tick();
                            }
                            return amounts.plus(View.amount(view));
                        },
                        store)
                .toStream()
                .to(job.output());
    }

    void threeStores() {
        KGroupedStream<String, String> byUser = ticked(stream(0)).groupByKey();
        writeSample("count", byUser.count());
        writeSample(
                "sum",
                byUser.aggregate(
                        () -> 0L,
                        (user, view, sum) -> sum + View.amount(view),
                        Materialized.with(STRING, Serdes.Long())));
        writeSample("last", byUser.reduce((earlier, view) -> view));
    }

    /** One user in a hundred, which is enough to compare the engines' stores. */
    private void writeSample(String name, KTable<String, ?> table) {
        write(table.toStream()
                .filter((user, value) -> user.endsWith("00"))
                .map((user, value) -> KeyValue.pair(name + ' ' + user, String.valueOf(value))));
    }

    void tableJoin() {
        KTable<String, String> firstViews = builder.table(job.inputs().get(1), Consumed.with(STRING, STRING));
        write(stream(0).leftJoin(firstViews, (view, first) -> {
            progress.tick();
            return first == null ? view : joined(view, first);
        }));
    }

    /** With no grace, Kafka Streams would split some sessions whose records are exactly one gap apart. */
    void session() {
        ticked(stream(0))
                .groupByKey()
                .windowedBy(SessionWindows.ofInactivityGapAndGrace(TEN_SECONDS, Duration.ofSeconds(1)))
                .count()
                .toStream()
                .to(job.output());
    }

    void streamJoin() {
        write(ticked(stream(0))
                .join(
                        ticked(stream(1)),
                        Sketch::joined,
                        JoinWindows.ofTimeDifferenceWithNoGrace(TEN_SECONDS),
                        StreamJoined.with(STRING, STRING, STRING)));
    }

    void foreignKey() {
        BitSet joined = new BitSet();
        write(uncachedTable(0)
                .join(uncachedTable(1), View::pageKey, Sketch::joined)
                .toStream()
                .peek((user, view) -> {
                    if (view != null && !joined.get(View.user(user))) {
                        joined.set(View.user(user));
                        progress.tick();
                    }
                }));
    }

    private KStream<String, String> humans() {
        return stream(0).filter((user, view) -> {
            progress.tick();
            return View.isHuman(view);
        });
    }

    private void countByMinute(KStream<String, String> stream, Duration grace) {
        write(stream.groupByKey()
                .windowedBy(TimeWindows.ofSizeAndGrace(MINUTE, grace))
                .count());
    }

    /** A repartition interleaves its writers in no fixed order. With this grace no record is late in any order. */
    private Duration wholeInput() {
        return Duration.ofMillis(job.records() / View.PER_MILLISECOND + 1);
    }
}
