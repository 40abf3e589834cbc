package dev.millrace.streams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millrace.streams.kstream.Grouped;
import dev.millrace.streams.kstream.JoinWindows;
import dev.millrace.streams.kstream.Joined;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Named;
import dev.millrace.streams.kstream.Repartitioned;
import dev.millrace.streams.kstream.SessionWindows;
import dev.millrace.streams.kstream.StreamJoined;
import dev.millrace.streams.kstream.Suppressed;
import dev.millrace.streams.kstream.TableJoined;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Properties;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The comparison of two versions of a topology, through the test driver's assertion. */
class SavedDescriptionTest {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final Pattern EDIT =
            Pattern.compile("(?m)^- At SavedDescriptionTest\\.java:\\d+, .*?(\\w+\\.as|withName)\\(\"(.*?)\"\\)");

    @TempDir
    Path directory;

    /** A program is given the printed edits in their order, or none. */
    private record Edits(Deque<String> left) {
        <T> T or(String call, Function<String, T> named, T otherwise) {
            return left.isEmpty() ? otherwise : named.apply(take(call));
        }

        String take(String call) {
            assertThat(left.element()).startsWith(call + " ");
            return left.remove().substring(call.length() + 1);
        }

        <V, S extends StateStore> Materialized<String, V, S> store() {
            return or("Materialized.as", Materialized::as, Materialized.with(null, null));
        }

        KStream<String, String> forJoin(KStream<String, String> stream) {
            return or("Repartitioned.as", name -> stream.repartition(Repartitioned.as(name)), stream);
        }
    }

    private interface Program {
        void build(StreamsBuilder builder, KStream<String, String> in, Edits edits);
    }

    private enum Unnamed {
        COUNT((builder, in, edits) -> in.groupBy((key, value) -> value).count(edits.store())),
        CHAIN((builder, in, edits) -> in.groupByKey()
                .reduce(String::concat, edits.store())
                .toStream()
                .groupByKey()
                .reduce(String::concat, edits.store())),
        SIBLINGS((builder, in, edits) -> {
            in.groupByKey().reduce(String::concat, edits.store());
            in.groupByKey().reduce(String::concat, edits.store());
        }),
        SESSIONS((builder, in, edits) -> in.groupByKey()
                .windowedBy(SessionWindows.ofInactivityGapWithNoGrace(SECOND))
                .count(edits.store())),
        SUPPRESSED((builder, in, edits) -> {
            Suppressed<Windowed<?>> finals = Suppressed.untilWindowCloses(Suppressed.BufferConfig.unbounded());
            in.groupByKey()
                    .windowedBy(TimeWindows.ofSizeWithNoGrace(SECOND))
                    .count(edits.store())
                    .suppress(edits.or("withName", finals::withName, finals));
        }),
        COGROUP((builder, in, edits) -> in.groupBy((key, value) -> value)
                .<String>cogroup((key, value, all) -> value)
                .aggregate(() -> "", edits.store())),
        REGROUPED((builder, in, edits) -> builder.<String, String>table("rows", edits.store())
                .groupBy(KeyValue::pair)
                .count(edits.store())),
        TO_TABLE((builder, in, edits) -> {
            KStream<String, String> rekeyed = in.selectKey((key, value) -> value);
            in.join(
                    edits.left().isEmpty()
                            ? rekeyed.toTable()
                            : rekeyed.toTable(Named.as(edits.take("Named.as")), edits.store()),
                    String::concat);
        }),
        REPARTITIONED((builder, in, edits) ->
                in.repartition(edits.or("Repartitioned.as", Repartitioned::as, Repartitioned.numberOfPartitions(1)))),
        INNER_JOIN((builder, in, edits) -> edits.forJoin(in.selectKey((key, value) -> value))
                .join(
                        builder.<String, String>stream("other"),
                        String::concat,
                        JoinWindows.ofTimeDifferenceWithNoGrace(SECOND),
                        edits.or("StreamJoined.as", StreamJoined::as, StreamJoined.with(null, null, null)))),
        LEFT_JOIN((builder, in, edits) -> in.leftJoin(
                builder.<String, String>stream("other"),
                String::concat,
                JoinWindows.ofTimeDifferenceWithNoGrace(SECOND),
                edits.or("StreamJoined.as", StreamJoined::as, StreamJoined.with(null, null, null)))),
        OUTER_JOIN((builder, in, edits) -> in.outerJoin(
                builder.<String, String>stream("other"),
                String::concat,
                JoinWindows.ofTimeDifferenceWithNoGrace(SECOND),
                edits.or("StreamJoined.as", StreamJoined::as, StreamJoined.with(null, null, null)))),
        GRACE((builder, in, edits) -> in.join(
                builder.<String, String>table(
                        "rows", Materialized.as(Stores.persistentVersionedKeyValueStore("rows", SECOND))),
                String::concat,
                edits.<Joined<String, String, String>>or("Joined.as", Joined::as, Joined.with(null, null, null))
                        .withGracePeriod(SECOND))),
        FOREIGN_KEY((builder, in, edits) -> builder.<String, String>table("left", Materialized.as("left"))
                .join(
                        builder.<String, String>table("right", Materialized.as("right")),
                        value -> value,
                        String::concat,
                        edits.<TableJoined<String, String>>or(
                                "TableJoined.as", TableJoined::as, TableJoined.with(null, null))));

        @SuppressWarnings("ImmutableEnumChecker")
        final Program program;

        Unnamed(Program program) {
            this.program = program;
        }
    }

    /** Some of the shifts hand one operator's name to the next. */
    @ParameterizedTest
    @EnumSource
    void thePrintedEditsBringBackEveryName(Unnamed unnamed) throws IOException {
        save(filtered(0, unnamed.program, List.of()));
        String saved = Files.readString(file());
        for (int filters = 1; filters <= 5; filters++) {
            List<String> edits = EDIT.matcher(refusalOf(filtered(filters, unnamed.program, List.of())))
                    .results()
                    .map(edit -> edit.group(1) + " " + edit.group(2))
                    .toList();
            assertThat(file()).hasContent(saved);

            check(filtered(filters, unnamed.program, edits));
            assertThat(file()).hasContent(saved);
        }
    }

    @Test
    void theRefusalGivesTheLineAndTheEdit() {
        save(filtered(0, (builder, in, edits) -> in.groupByKey().count(), List.of()));
        int line = new Throwable().getStackTrace()[0].getLineNumber() + 1;
        Program count = (builder, in, edits) -> in.groupByKey().count();

        assertThat(refusalOf(filtered(1, count, List.of())))
                .contains(
                        "- At SavedDescriptionTest.java:%d, name the store with Materialized.as(\"KSTREAM-AGGREGATE-STATE-STORE-0000000001\")."
                                .formatted(line));
    }

    @Test
    void aNamedStoreKeepsItsUnnamedTopicButANamedGroupingHasToStay() {
        save(of(in -> in.groupBy((key, value) -> value, Grouped.as("words")).count(Materialized.as("counts"))));

        assertThat(refusalOf(of(in -> in.groupBy((key, value) -> value).count(Materialized.as("counts")))))
                .contains("Grouped.as(\"words\")")
                .doesNotContain("Materialized");
    }

    @Test
    void harmlessEditsPassAndWhatTheyAddIsGuardedFromThenOn() {
        save(of(in -> in.groupByKey().count().toStream().to("out")));
        check(of(in ->
                in.groupByKey().count().toStream().filter((key, count) -> true).to("elsewhere")));
        check(of(in -> {
            in.groupByKey().count().toStream().to("elsewhere");
            in.groupByKey().count();
            in.groupBy((key, value) -> value).count(Materialized.as("added"));
        }));

        assertThat(refusalOf(of(in -> {
                    in.groupByKey().count().toStream().to("elsewhere");
                    in.groupByKey().count();
                })))
                .contains("The store \"added\" of the count is gone");
    }

    @Test
    void aCountAddedBeforeItsLikeIsToldApartByWhereItsResultsGo() {
        save(of(in -> in.groupByKey().count().toStream().to("out")));

        assertThat(refusalOf(of(in -> {
                    in.groupByKey().count().toStream().to("new");
                    in.groupByKey().count().toStream().to("out");
                })))
                .contains("is now \"KSTREAM-AGGREGATE-STATE-STORE-0000000005\"", "Its name now belongs to the count at")
                .containsPattern("- At SavedDescriptionTest.java:\\d+, give the new count a name of its own");
        check(of(in -> {
            in.groupByKey().count(Materialized.as("own")).toStream().to("new");
            in.groupByKey()
                    .count(Materialized.as("KSTREAM-AGGREGATE-STATE-STORE-0000000001"))
                    .toStream()
                    .to("out");
        }));
    }

    /** A {@code Set.of} has another order in each run, and the token that accepts a loss is a digest of this text. */
    @Test
    void theOrderOfAProcessorsStoresMakesNoOtherVersion() throws IOException {
        save(withStores("one", "other"));
        String saved = Files.readString(file());

        check(withStores("other", "one"));

        assertThat(file()).hasContent(saved);
    }

    @Test
    void anInnerJoinThatBecomesALeftOneKeepsItsRightSideThroughASupplier() {
        JoinWindows windows = JoinWindows.ofTimeDifferenceWithNoGrace(SECOND);
        String right = "KSTREAM-JOINOTHER-0000000005-store";
        Function<StreamJoined<String, String, String>, Topology> left = joined -> filtered(
                0,
                (builder, in, edits) ->
                        in.leftJoin(builder.<String, String>stream("other"), String::concat, windows, joined),
                List.of());
        save(filtered(
                0,
                (builder, in, edits) -> in.join(builder.<String, String>stream("other"), String::concat, windows),
                List.of()));

        assertThat(refusalOf(left.apply(StreamJoined.with(null, null, null))))
                .contains(
                        "StreamJoined.as(\"KSTREAM-JOINTHIS-0000000004-store\")",
                        "withOtherStoreSupplier a window store named \"" + right);

        Duration size = Duration.ofMillis(windows.size());
        check(left.apply(StreamJoined.<String, String, String>as("KSTREAM-JOINTHIS-0000000004-store")
                .withOtherStoreSupplier(Stores.persistentWindowStore(right, size, size, true))));
    }

    @Test
    void anotherKindOfOperatorDoesNotGetTheName() {
        save(of(in -> in.groupByKey().count()));
        assertThat(refusalOf(of(in -> in.groupByKey().aggregate(() -> "", (key, value, all) -> value))))
                .contains("Its name now belongs to the aggregate at");

        save(of(in -> in.groupByKey().count(Materialized.as("counts"))));
        assertThat(refusalOf(of(in -> in.groupByKey()
                        .windowedBy(TimeWindows.ofSizeWithNoGrace(SECOND))
                        .count(Materialized.as("counts")))))
                .contains("was written by another kind of operator (count). The count in windows of 1000 ms");
    }

    @Test
    void aStoreWithLoggingOffCountsOnlyIfItIsOnDisk() {
        Program inMemory = (builder, in, edits) -> in.groupByKey()
                .count(Materialized.<String, Long, KeyValueStore<Bytes, byte[]>>as(Materialized.StoreType.IN_MEMORY)
                        .withLoggingDisabled());
        save(filtered(0, inMemory, List.of()));
        check(filtered(1, inMemory, List.of()));

        Program onDisk = (builder, in, edits) -> in.groupByKey()
                .count(edits.<Long, KeyValueStore<Bytes, byte[]>>store().withLoggingDisabled());
        List<String> name = List.of("Materialized.as counts");
        save(filtered(0, onDisk, name));
        assertThat(refusalOf(filtered(0, onDisk, List.of()))).contains("Materialized.as(\"counts\")");
        assertThat(refusalOf(of(in -> in.groupByKey().count(Materialized.as("counts")))))
                .contains("only copy is on disk");
        StreamsBuilder moved = new StreamsBuilder();
        moved.stream("first").to("out");
        onDisk.build(moved, moved.stream("in"), new Edits(new ArrayDeque<>(name)));
        assertThat(refusalOf(moved.build())).contains("moved from sub-topology 0 to 1");
    }

    @Test
    void aTableThatIsRestoredFromItsSourceMayBeRenamedButNotGivenAnEmptyChangelog() {
        save(table("one", "none"));
        check(table("one", "all"));
        check(table("other", "all"));

        assertThat(refusalOf(table("other", "none"))).contains("topology.optimization");

        save(of(in -> in.groupByKey().count(Materialized.as("one"))));
        assertThat(refusalOf(table("one", "all"))).contains("another kind of operator (count)");
    }

    @Test
    void aFileOfAnotherFormatIsNotOverwritten() throws IOException {
        Files.writeString(file(), "millrace-topology 2\n");

        assertThat(refusalOf(table("one", "none"))).contains("no description that this release can read");
        assertThat(file()).hasContent("millrace-topology 2");
    }

    private static Topology table(String store, String optimization) {
        StreamsBuilder builder = new StreamsBuilder();
        builder.table("in", Materialized.as(store));
        Properties settings = new Properties();
        settings.put("topology.optimization", optimization);
        return builder.build(settings);
    }

    private static Topology withStores(String... names) {
        StreamsBuilder builder = new StreamsBuilder();
        for (String name : names) {
            builder.addStateStore(Stores.keyValueStoreBuilder(Stores.inMemoryKeyValueStore(name), null, null));
        }
        builder.stream("in").process(() -> new ArrayList<Object>()::add, names);
        return builder.build();
    }

    private static Topology of(java.util.function.Consumer<KStream<String, String>> program) {
        return filtered(0, (builder, in, edits) -> program.accept(in), List.of());
    }

    private static Topology filtered(int filters, Program program, List<String> printed) {
        StreamsBuilder builder = new StreamsBuilder();
        KStream<String, String> in = builder.stream("in");
        for (int i = 0; i < filters; i++) {
            in = in.filter((key, value) -> true);
        }
        Edits edits = new Edits(new ArrayDeque<>(printed));
        program.build(builder, in, edits);
        assertThat(edits.left()).isEmpty();
        return builder.build();
    }

    private Path file() {
        return directory.resolve("topology.txt");
    }

    private void save(Topology topology) {
        file().toFile().delete();
        assertThat(refusalOf(topology)).contains("Commit that file");
    }

    private String refusalOf(Topology topology) {
        Throwable thrown = catchThrowable(() -> check(topology));
        assertThat(thrown).isInstanceOf(AssertionError.class);
        return thrown.getMessage();
    }

    private void check(Topology topology) {
        Properties settings = new Properties();
        settings.put("state.dir", directory.toString());
        settings.put("default.key.serde", Serdes.StringSerde.class);
        settings.put("default.value.serde", Serdes.StringSerde.class);
        try (TopologyTestDriver driver = new TopologyTestDriver(topology, settings)) {
            driver.assertKeepsStateOf(file());
        }
    }
}
