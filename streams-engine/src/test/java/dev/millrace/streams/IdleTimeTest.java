package dev.millrace.streams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.streams.kstream.EmitStrategy;
import dev.millrace.streams.kstream.JoinWindows;
import dev.millrace.streams.kstream.Joined;
import dev.millrace.streams.kstream.KGroupedStream;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.SessionWindows;
import dev.millrace.streams.kstream.SlidingWindows;
import dev.millrace.streams.kstream.Suppressed;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.processor.PunctuationType;
import dev.millrace.streams.processor.api.ContextualProcessor;
import dev.millrace.streams.processor.api.ProcessorContext;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.Stores;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The test driver's wall clock as idle time. */
class IdleTimeTest extends OnDriver {
    private static final Duration TEN = Duration.ofSeconds(10);
    private static final Duration MINUTE = Duration.ofMinutes(1);

    private final KStream<String, String> in = builder.stream("in");

    enum Finals {
        SUPPRESSED(
                9_000,
                groups -> untilClosed(
                        groups.windowedBy(TimeWindows.ofSizeWithNoGrace(TEN)).count())),
        ON_CLOSE(9_000, groups -> onClose(groups, TEN)),
        SLIDING(
                2_001,
                groups -> groups.windowedBy(SlidingWindows.ofTimeDifferenceAndGrace(TEN, Duration.ofSeconds(2)))
                        .emitStrategy(EmitStrategy.onWindowClose())
                        .count()),
        SESSIONS(
                10_001,
                groups -> groups.windowedBy(SessionWindows.ofInactivityGapWithNoGrace(TEN))
                        .emitStrategy(EmitStrategy.onWindowClose())
                        .count()),
        SUPPRESSED_SESSIONS(
                10_001,
                groups -> untilClosed(groups.windowedBy(SessionWindows.ofInactivityGapWithNoGrace(TEN))
                        .count()));

        final long dueMs;

        @SuppressWarnings("ImmutableEnumChecker")
        final Function<KGroupedStream<String, String>, KTable<Windowed<String>, Long>> counts;

        Finals(long dueMs, Function<KGroupedStream<String, String>, KTable<Windowed<String>, Long>> counts) {
            this.dueMs = dueMs;
            this.counts = counts;
        }
    }

    @BeforeEach
    void turnOn() {
        settings.put("stream.time.idle.advance.ms", 1_000);
    }

    @ParameterizedTest
    @EnumSource
    void aFinalCountComesWhenItIsDueAndOnceThoughTheTaskRestarts(Finals finals) {
        write(finals.counts.apply(in.groupBy((key, value) -> value)));
        start(builder.build(), 3);
        IntStream.range(0, 5).forEach(i -> pipe("in", "key" + i, "word", 101_000));

        pass(1_500);
        driver.restart();
        pass(finals.dueMs - 1_501);
        assertThat(read("out")).isEmpty();
        pass(1);
        assertThat(read("out")).containsExactly("word=5");

        driver.restart();
        pipe("in", "late", "word", 101_000);
        pass(100_000);
        assertThat(read("out")).isEmpty();
    }

    @Test
    void itIsOffByDefault() {
        settings.clear();
        write(onClose(in.groupByKey(), TEN));
        start();
        pipe("in", "key", "value", 0);

        pass(1_000_000);

        assertThat(read("out")).isEmpty();
    }

    @Test
    void pausesBelowTheThresholdAddUpToNothing() {
        write(onClose(in.groupByKey(), TEN));
        start();
        for (int i = 0; i < 20; i++) {
            pipe("in", "key", "value", 0);
            pass(999);
        }
        assertThat(read("out")).isEmpty();

        pass(9_001);
        assertThat(read("out")).containsExactly("key=20");
    }

    @Test
    void unmatchedRecordsOfBothSidesComeOut() {
        in.outerJoin(
                        builder.stream("other"),
                        (left, right) -> left + "+" + right,
                        JoinWindows.ofTimeDifferenceWithNoGrace(TEN))
                .to("out");
        start();
        pipe("in", "a", "left", 1_000);
        pipe("other", "b", "right", 3_000);

        pass(8_000);
        assertThat(read("out")).isEmpty();
        pass(1);
        assertThat(read("out")).containsExactly("a=left+null");
        pass(2_000);
        assertThat(read("out")).containsExactly("b=null+right");
    }

    @Test
    void aGraceBufferEmpties() {
        in.join(
                        builder.<String, String>table(
                                "rows", Materialized.as(Stores.persistentVersionedKeyValueStore("rows", MINUTE))),
                        String::concat,
                        Joined.<String, String, String>as("join").withGracePeriod(TEN))
                .to("out");
        start();
        pipe("in", "key", "order+", 2_000);
        pipe("rows", "key", "row", 1_000);

        pass(9_999);
        assertThat(read("out")).isEmpty();
        pass(1);
        assertThat(read("out")).containsExactly("key=order+row");
    }

    @Test
    void punctuatorsSeeTimeGoOnFromTheLastRecordAlsoAfterARestart() {
        List<Long> times = new ArrayList<>();
        in.process(() -> new ContextualProcessor<String, String, Void, Void>() {
            @Override
            public void init(ProcessorContext<Void, Void> context) {
                context.schedule(TEN, PunctuationType.STREAM_TIME, times::add);
            }

            @Override
            public void process(dev.millrace.streams.processor.api.Record<String, String> record) {}
        });
        start();
        pass(50_000);
        pipe("in", "key", "value", 1_000);
        pass(9_000);
        driver.restart();
        pass(12_000);

        assertThat(times).containsExactly(1_000L, 10_000L, 22_000L);
    }

    @Test
    void keysExpire() {
        in.toTable(Materialized.<String, String, KeyValueStore<Bytes, byte[]>>as("rows")
                        .withTimeToLive(TEN))
                .toStream()
                .to("out");
        start();
        pipe("in", "key", "value", 1_000);

        pass(9_999);
        assertThat(read("out")).containsExactly("key=value");
        pass(1);
        assertThat(read("out")).containsExactly("key=null");
    }

    /** The short window below would close long before the minute's result comes. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aWindowBelowWaitsForTheResultsThatAreHeldAbove(boolean repartitions) {
        KStream<String, String> minutes = in.groupByKey()
                .windowedBy(TimeWindows.ofSizeWithNoGrace(MINUTE))
                .emitStrategy(EmitStrategy.onWindowClose())
                .count()
                .toStream((window, count) -> "all")
                .mapValues(count -> "result");
        KStream<String, String> held = repartitions
                ? minutes
                : in.leftJoin(
                        builder.<String, String>stream("other"),
                        (left, right) -> left,
                        JoinWindows.ofTimeDifferenceWithNoGrace(MINUTE));
        write(onClose(held.merge(builder.stream("direct")).groupByKey(), TEN));
        start(builder.build(), 2);
        pipe("direct", "all", "value", 1_000);
        pipe("in", repartitions ? "a" : "all", "value", 2_000);
        pipe("in", repartitions ? "d" : "all", "value", 2_000);

        pass(80_000);

        assertThat(read("out")).containsExactly("all=3");
    }

    @Test
    void resultsGoThroughConcurrentCalls() {
        onClose(in.groupByKey(), TEN)
                .toStream((window, count) -> window.key())
                .mapValuesConcurrently((key, count) -> "called " + count, 4)
                .to("out");
        start();
        pipe("in", "key", "value", 0);

        pass(10_000);

        assertThat(read("out")).containsExactly("key=called 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"retry", "dead-letter"})
    void aResultThatFailsGoesToTheErrorPolicy(String policy) {
        settings.put("errors.policy", policy);
        AtomicBoolean broken = new AtomicBoolean(true);
        write(onClose(in.groupByKey(), TEN).filter((window, count) -> {
            if (window.key().equals("bad") && broken.get()) {
                throw new IllegalStateException();
            }
            return true;
        }));
        start();
        pipe("in", "bad", "value", 0);
        pipe("in", "good", "value", 0);

        if (policy.equals("retry")) {
            assertThatThrownBy(() -> pass(10_000)).hasRootCauseInstanceOf(IllegalStateException.class);
            broken.set(false);
            pass(10_000);
            assertThat(read("out")).containsExactly("bad=1", "good=1");
        } else {
            pass(10_000);
            assertThat(read("out")).containsExactly("good=1");
            assertThat(output("test-driver-dead-letters").getQueueSize()).isOne();
        }
    }

    static KTable<Windowed<String>, Long> onClose(KGroupedStream<String, String> groups, Duration size) {
        return groups.windowedBy(TimeWindows.ofSizeWithNoGrace(size))
                .emitStrategy(EmitStrategy.onWindowClose())
                .count();
    }

    static KTable<Windowed<String>, Long> untilClosed(KTable<Windowed<String>, Long> counts) {
        return counts.suppress(Suppressed.untilWindowCloses(Suppressed.BufferConfig.unbounded()));
    }

    private static void write(KTable<Windowed<String>, Long> counts) {
        counts.toStream((window, count) -> window.key())
                .mapValues(count -> count.toString())
                .to("out");
    }

    private void pass(long millis) {
        driver.advanceWallClockTime(Duration.ofMillis(millis));
    }
}
