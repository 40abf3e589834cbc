package dev.millrace.verification.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.verification.stores.Setup.Format;
import dev.millrace.verification.stores.Setup.Kind;
import dev.millrace.verification.stores.Setup.Place;
import dev.millrace.verification.stores.millrace.StoreRun;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every kind of store, in each place and format, answers as Kafka Streams' does. */
class StoresTest {
    @TempDir
    Path directory;

    static Stream<Setup> setups() {
        return setups(Long.getLong("seed", 0));
    }

    static Stream<Setup> manySetups() {
        return LongStream.range(1, 8).boxed().flatMap(StoresTest::setups);
    }

    @ParameterizedTest
    @MethodSource("setups")
    void agrees(Setup setup) {
        List<String> theirs = dev.millrace.verification.stores.kafka.StoreRun.of(setup, directory.resolve("kafka"));
        List<String> ours = StoreRun.of(setup, directory.resolve("millrace"));
        for (int i = 0; i < Math.min(ours.size(), theirs.size()); i++) {
            assertThat(ours.get(i)).as("line %d of %s", i, setup).isEqualTo(theirs.get(i));
        }
        assertThat(ours).hasSameSizeAs(theirs).hasSizeGreaterThan(300);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theDslRunsOnTheUsersSuppliers(boolean cached) {
        assertThat(dev.millrace.verification.stores.millrace.DslRun.of(cached, directory.resolve("millrace")))
                .hasSizeGreaterThan(500)
                .containsExactlyElementsOf(
                        dev.millrace.verification.stores.kafka.DslRun.of(cached, directory.resolve("kafka")));
    }

    @Tag("long")
    @ParameterizedTest
    @MethodSource("manySetups")
    void agreesOnManySeeds(Setup setup) {
        agrees(setup);
    }

    private static Stream<Setup> setups(long seed) {
        List<Setup> setups = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            for (Place place : Place.values()) {
                for (Format shows : Format.values()) {
                    for (Format keeps : Format.values()) {
                        for (boolean cached : new boolean[] {false, true}) {
                            setups.add(new Setup(kind, place, shows, keeps, cached, seed * 1_000 + setups.size()));
                        }
                    }
                }
            }
        }
        return setups.stream().filter(StoresTest::isDistinct);
    }

    /** Leaves out what cannot be built, what would repeat another setup, and formats that only a cache would keep. */
    private static boolean isDistinct(Setup setup) {
        boolean formatsFit = (setup.isPersistent() && !setup.cached())
                ? setup.keeps().compareTo(setup.shows()) <= 0
                : setup.keeps() == setup.shows();
        return formatsFit
                && switch (setup.kind()) {
                    case KEY_VALUE, WINDOW -> true;
                    case LRU -> setup.place() == Place.MEMORY && !setup.cached();
                    case DUPLICATES -> !setup.cached();
                    case SESSION -> setup.shows() != Format.TIMESTAMPED && setup.keeps() != Format.TIMESTAMPED;
                    case VERSIONED -> setup.isPersistent() && setup.shows() == Format.PLAIN && !setup.cached();
                };
    }
}
