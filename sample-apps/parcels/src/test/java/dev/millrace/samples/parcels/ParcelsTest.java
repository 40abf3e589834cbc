package dev.millrace.samples.parcels;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.spring.test.StreamsTest;
import dev.millrace.spring.test.StreamsTestDriver;
import dev.millrace.streams.KeyValue;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Import;

@StreamsTest
@Import(Geocoder.class)
class ParcelsTest {
    @Autowired
    StreamsTestDriver driver;

    @Test
    void locatesParcelsAndSetsAnUnknownPostcodeAside() {
        scan("parcel-1", "10115");
        scan("parcel-2", "nowhere");
        scan("parcel-1", "30159");

        assertThat(driver.output("parcel-regions").readValuesToList()).containsExactly("north", "south");
        assertThat(driver.deadLetters().readKeyValuesToList())
                .singleElement()
                .satisfies(letter -> assertThat(letter.key).asString().isEqualTo("parcel-2"));
    }

    @Test
    void forgetsAParcelAWeekAfterItsLastScan() {
        scan("parcel-1", "10115");
        driver.advanceTime(Duration.ofDays(6));
        scan("parcel-2", "20095");
        driver.advanceTime(Duration.ofDays(2));
        scan("parcel-3", "30159");

        assertThat(driver.<String, String>output("parcel-regions").readKeyValuesToList())
                .containsExactly(
                        KeyValue.pair("parcel-1", "north"),
                        KeyValue.pair("parcel-2", "east"),
                        KeyValue.pair("parcel-1", null),
                        KeyValue.pair("parcel-3", "south"));
    }

    @Test
    void reportsTheLastMinuteAlthoughNoScanFollows() {
        Instant start = driver.now();
        scan("parcel-1", "10115");
        scan("parcel-2", "10117");
        driver.advanceTime(Duration.ofMinutes(1));
        assertThat(driver.output("region-reports").isEmpty()).isTrue();

        driver.advanceTime(Duration.ofMinutes(1));
        assertThat(driver.output("region-reports").readKeyValuesToList())
                .containsExactly(KeyValue.pair("north", new RegionReport(start, 2)));
    }

    /** An edit that would orphan a store fails here, with the remedy, before it is refused on a cluster. */
    @Test
    void keepsTheStateOfTheDeployedVersion() {
        driver.assertKeepsStateOf(Path.of("src/test/resources/topologies"));
    }

    private void scan(String parcel, String postcode) {
        driver.input("scans").pipeInput(parcel, new Scan(postcode));
    }
}
