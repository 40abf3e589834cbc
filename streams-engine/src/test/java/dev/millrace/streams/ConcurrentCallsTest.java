package dev.millrace.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.streams.errors.LogAndContinueProcessingExceptionHandler;
import dev.millrace.streams.kstream.EmitStrategy;
import dev.millrace.streams.kstream.Grouped;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Suppressed;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.processor.api.ContextualProcessor;
import dev.millrace.streams.processor.api.Record;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.Stores;
import dev.millrace.streams.test.TestRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code mapValuesConcurrently} in the test driver. */
class ConcurrentCallsTest extends OnDriver {
    private final KStream<String, String> input = builder.stream("in");

    @Test
    void everythingButTheCallHappensAsWithMapValues() {
        List<String> seen = new ArrayList<>();
        Thread test = Thread.currentThread();
        input.foreach((key, value) -> seen.add("before"));
        KStream<String, String> parts = input.flatMapValues(value -> List.of(value.split(",")));
        parts.mapValuesConcurrently(
                        (key, value) -> value + (Thread.currentThread().equals(test) ? "?" : "!"), 4)
                .peek((key, value) -> seen.add(value + (Thread.currentThread().equals(test) ? "" : "?")))
                .to("out");
        parts.foreach((key, value) -> seen.add(value));
        start();
        input("in").pipeInput(new TestRecord<>("k", "a,b", new RecordHeaders().add("h", new byte[] {7}), 5L));

        assertThat(seen).containsExactly("before", "a!", "a", "b!", "b");
        assertThat(output("out").readRecordsToList()).hasSize(2).allSatisfy(record -> {
            assertThat(record.timestamp()).isEqualTo(5);
            assertThat(record.headers().lastHeader("h").value()).containsExactly(7);
        });
    }

    @Test
    void asManyCallsRunAtOnceAsAreAllowedAndThoseOfOneKeyInTurn() {
        CyclicBarrier together = new CyclicBarrier(4);
        AtomicInteger running = new AtomicInteger();
        Set<String> busy = ConcurrentHashMap.newKeySet();
        List<Integer> ofOneKey = Collections.synchronizedList(new ArrayList<>());
        input.flatMap((key, value) -> IntStream.range(0, 40)
                        .mapToObj(i -> KeyValue.pair(i < 20 ? "k" + i : "same", i))
                        .toList())
                .mapValuesConcurrently(
                        (key, number) -> {
                            assertThat(running.incrementAndGet()).isLessThanOrEqualTo(4);
                            assertThat(busy.add(key)).isTrue();
                            if (number < 20) {
                                assertThatCode(() -> together.await(30, TimeUnit.SECONDS))
                                        .doesNotThrowAnyException();
                            } else {
                                Utils.sleep(1);
                                ofOneKey.add(number);
                            }
                            busy.remove(key);
                            running.decrementAndGet();
                            return number.toString();
                        },
                        4)
                .to("out");
        start();
        pipe("in", "k", "v", 0);

        assertThat(output("out").readValuesToList())
                .isEqualTo(IntStream.range(0, 40).mapToObj(Integer::toString).toList());
        assertThat(ofOneKey).hasSize(20).isSorted();
    }

    @Test
    void aHandlerSkipsFailuresOfTheCallAndOfTheStepsAboveIt() {
        settings.put("processing.exception.handler", LogAndContinueProcessingExceptionHandler.class);
        input.flatMapValues(value -> List.of(value.split(",")))
                .mapValues(value -> value.substring(1))
                .mapValuesConcurrently((key, value) -> value.substring(1), 4)
                .to("out");
        start();
        pipe("in", "k", "__a,,_,__b", 0);

        assertThat(read("out")).containsExactly("k=a", "k=b");
    }

    @Test
    void aCallThatTakesTooLongIsInterruptedAndItsRecordGivenUp() {
        settings.put("errors.policy", "dead-letter");
        settings.put("errors.dead.letter.queue.topic.name", "dead");
        settings.put("concurrent.call.timeout.ms", 500);
        input.mapValuesConcurrently(
                        (key, value) -> {
                            Utils.sleep(value.equals("hangs") ? 100_000 : 0);
                            return value;
                        },
                        4)
                .to("out");
        start();
        pipe("in", "k", "hangs", 0);
        pipe("in", "k", "answers", 1);

        assertThat(read("out")).containsExactly("k=answers");
        TestRecord<String, String> letter = output("dead").readRecord();
        assertThat(letter.value()).isEqualTo("hangs");
        assertThat(letter.headers().lastHeader("__streams.errors.message").value())
                .asString(UTF_8)
                .contains("concurrent.call.timeout.ms");
    }

    @Test
    void aFailedCallIsTriedAgainAlone() {
        settings.put("errors.policy", "retry");
        List<String> steps = Collections.synchronizedList(new ArrayList<>());
        input.peek((key, value) -> steps.add("above"))
                .mapValuesConcurrently(
                        (key, value) -> {
                            steps.add("call");
                            if (steps.size() < 3) {
                                throw new IllegalStateException("planted");
                            }
                            return value;
                        },
                        4)
                .to("out");
        start();

        assertThatThrownBy(() -> pipe("in", "k", "v", 0))
                .hasMessageContainingAll("ConcurrentCallsTest.java:", "offset 0");
        driver.advanceWallClockTime(Duration.ofSeconds(1));

        assertThat(read("out")).containsExactly("k=v");
        assertThat(steps).containsExactly("above", "call", "call");
    }

    @Test
    void aFailedCallOverAFinalResultGivesUpThatAndNotTheRecordWhichReleasedIt() {
        settings.put("errors.policy", "dead-letter");
        settings.put("errors.dead.letter.queue.topic.name", "dead");
        input.groupByKey()
                .windowedBy(TimeWindows.ofSizeWithNoGrace(Duration.ofMillis(10)))
                .reduce(String::concat)
                .suppress(Suppressed.untilWindowCloses(Suppressed.BufferConfig.unbounded()))
                .toStream((window, value) -> window.key())
                .mapValuesConcurrently((key, value) -> "" + Integer.parseInt(value), 4)
                .to("out");
        start();
        pipe("in", "a", "bad", 0);
        pipe("in", "b", "1", 1);
        pipe("in", "c", "2", 10);
        pipe("in", "d", "3", 20);

        assertThat(read("out")).containsExactly("b=1", "c=2");
        assertThat(output("dead").readValuesToList()).containsExactly("bad");
    }

    @Test
    void belowACachedTableAFailedCallIsTracedToItsRecordOrItsExpiredKey() {
        settings.put("errors.policy", "dead-letter");
        settings.put("errors.dead.letter.queue.topic.name", "dead");
        input.groupByKey()
                .reduce(
                        String::concat,
                        Materialized.<String, String, KeyValueStore<Bytes, byte[]>>as("all")
                                .withTimeToLive(Duration.ofMillis(10)))
                .toStream()
                .mapValuesConcurrently((key, value) -> "" + Integer.parseInt(value), 4)
                .to("out");
        start();
        pipe("in", "a", "1", 0);
        pipe("in", "a", "bad", 1);
        pipe("in", "a", "2", 2);
        pipe("in", "b", "3", 50);

        assertThat(read("out")).containsExactly("a=1", "a=12", "b=3");
        assertThat(read("dead")).containsExactly("a=bad", "a=null");
    }

    @Test
    void idleTimeClosesWindowsAboveAndBelowIt() {
        settings.put("stream.time.idle.advance.ms", 100);
        UnaryOperator<KStream<String, String>> closeAndCall = stream -> stream.groupByKey()
                .windowedBy(TimeWindows.ofSizeWithNoGrace(Duration.ofSeconds(1)))
                .emitStrategy(EmitStrategy.onWindowClose())
                .reduce(String::concat)
                .toStream()
                .mapValuesConcurrently((window, value) -> value + "!", 4)
                .selectKey((window, value) -> window.key());
        closeAndCall.apply(closeAndCall.apply(input)).to("out");
        start();
        pipe("in", "k", "a", 0);
        pipe("in", "k", "b", 1);
        driver.advanceWallClockTime(Duration.ofSeconds(5));

        assertThat(read("out")).containsExactly("k=ab!!");
    }

    @Test
    void aRecordThatFailsFarIntoItsCallsLeavesNoOutput() {
        settings.put("errors.policy", "dead-letter");
        settings.put("errors.dead.letter.queue.topic.name", "dead");
        input.flatMapValues(value ->
                        IntStream.range(0, Integer.parseInt(value)).boxed().toList())
                .mapValuesConcurrently((key, number) -> "" + 3_000 / (3_000 - number), 4)
                .to("out");
        start();
        pipe("in", "a", "6000", 0);
        pipe("in", "b", "1", 1);

        assertThat(read("out")).containsExactly("b=1");
        assertThat(output("dead").readValuesToList()).containsExactly("6000");
    }

    @Test
    void underTheStopPolicyATestGoesOnAfterAFailedCall() {
        input.mapValuesConcurrently((key, value) -> "" + Integer.parseInt(value), 4)
                .to("out");
        start();

        assertThatThrownBy(() -> pipe("in", "k", "bad", 0)).hasCauseInstanceOf(NumberFormatException.class);
        pipe("in", "k", "1", 1);
        assertThat(read("out")).containsExactly("k=1");
    }

    @Test
    void whatOneRecordYieldsIsNotAllHeldAtOnce() {
        AtomicInteger made = new AtomicInteger();
        AtomicInteger passed = new AtomicInteger();
        input.<Integer>flatMapValues(value -> () -> IntStream.range(0, 10_000).iterator())
                .peek((key, number) ->
                        assertThat(made.incrementAndGet() - passed.get()).isLessThan(2_100))
                .mapValuesConcurrently((key, number) -> number, 4)
                .mapValuesConcurrently((key, number) -> number, 4)
                .foreach((key, number) -> assertThat(number).isEqualTo(passed.getAndIncrement()));
        start();
        pipe("in", "k", "v", 0);

        assertThat(passed).hasValue(10_000);
    }

    @Test
    void aLiveValueAboveItDoesNotChangeUnderTheCall() {
        Serde<StringBuilder> texts = Serdes.serdeFrom(
                (topic, text) -> text.toString().getBytes(UTF_8),
                (topic, bytes) -> new StringBuilder(new String(bytes, UTF_8)));
        input.flatMapValues(value -> List.of(value.split(",")))
                .groupByKey(Grouped.with(Serdes.String(), Serdes.String()))
                .aggregate(
                        StringBuilder::new,
                        (key, value, all) -> all.append(value),
                        Materialized.<String, StringBuilder, KeyValueStore<Bytes, byte[]>>with(Serdes.String(), texts)
                                .withCachingDisabled()
                                .withLiveValues())
                .toStream()
                .mapValuesConcurrently(
                        (key, all) -> {
                            Utils.sleep(20);
                            return all.toString();
                        },
                        4)
                .to("out");
        start();
        pipe("in", "k", "a,b,c", 0);

        assertThat(read("out")).containsExactly("k=a", "k=ab", "k=abc");
    }

    /** After a crash the store would remember records whose results were lost. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1_000})
    void aSpillLogsNoRecordAboveItWhoseResultIsStillToCome(int bytesBelow) {
        settings.putAll(Map.of("processing.guarantee", "at_least_once", "state.heap.max.bytes", 100_000));
        List<Long> logged = new ArrayList<>();
        KStream<String, String> keys = input.flatMap((key, value) -> IntStream.range(0, 3_000)
                .mapToObj(i -> KeyValue.pair("k" + i, value))
                .toList());
        KStream<String, String> results = remember(keys, "above", 100)
                .mapValuesConcurrently((key, value) -> value, 4)
                .peek((key, value) ->
                        logged.add(output("test-driver-above-changelog").getQueueSize()));
        remember(results, "below", bytesBelow);
        start();
        pipe("in", "k", "v", 0);

        assertThat(logged).hasSize(3_000);
        assertThat(logged.get(2_999)).isPositive();
        assertThat(IntStream.range(0, 3_000)
                        .filter(passed -> logged.get(passed) > passed)
                        .count())
                .isZero();
    }

    @Test
    void whatAProcessorForwardsAsItClosesReachesTheNextBeforeThatCloses() {
        List<String> seen = new ArrayList<>();
        input.process(() -> new ContextualProcessor<String, String, String, String>() {
                    @Override
                    public void process(Record<String, String> record) {}

                    @Override
                    public void close() {
                        context().forward(new Record<>("k", "last", 0));
                    }
                })
                .mapValuesConcurrently((key, value) -> value, 4)
                .process(() -> new ContextualProcessor<String, String, Void, Void>() {
                    @Override
                    public void process(Record<String, String> record) {
                        seen.add(record.value());
                    }

                    @Override
                    public void close() {
                        seen.add("closed");
                    }
                });
        start();
        driver.close();

        assertThat(seen).containsExactly("last", "closed");
    }

    @Test
    void noThreadOutlivesTheDriver() {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        input.mapValuesConcurrently((key, value) -> threads.add(Thread.currentThread()), 4);
        start();
        pipe("in", "k", "v", 0);
        driver.close();

        assertThat(threads).singleElement().satisfies(thread -> {
            assertThat(thread.toString().startsWith("VirtualThread"))
                    .isEqualTo(Runtime.version().feature() >= 21);
            thread.join(1_000);
            assertThat(thread.isAlive()).isFalse();
        });
    }

    @Test
    void itNeedsRoomForOneCall() {
        assertThatThrownBy(() -> input.mapValuesConcurrently((key, value) -> value, 0))
                .hasMessageContaining("maxInFlight is 0");
    }

    /** Passes each record on, and then stores so many bytes under its key. */
    private KStream<String, String> remember(KStream<String, String> stream, String store, int bytes) {
        builder.addStateStore(
                Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore(store), Serdes.String(), Serdes.String()));
        return stream.process(
                () -> new ContextualProcessor<String, String, String, String>() {
                    @Override
                    public void process(Record<String, String> record) {
                        context().forward(record);
                        context()
                                .<KeyValueStore<String, String>>getStateStore(store)
                                .put(record.key(), "x".repeat(bytes));
                    }
                },
                store);
    }
}
