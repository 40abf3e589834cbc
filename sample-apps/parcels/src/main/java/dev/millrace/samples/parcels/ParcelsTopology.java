package dev.millrace.samples.parcels;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.Topology;
import dev.millrace.streams.kstream.EmitStrategy;
import dev.millrace.streams.kstream.Grouped;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Named;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.state.KeyValueStore;
import java.time.Duration;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class ParcelsTopology {
    private static final int LOOKUPS_AT_ONCE = 100;

    @Bean
    Topology parcels(
            StreamsBuilder builder,
            Geocoder geocoder,
            @Value("${parcels.forget-after}") Duration forgetAfter,
            @Value("${parcels.report-every}") Duration reportEvery) {
        KStream<String, String> regions = builder.<String, Scan>stream("scans")
                .mapValuesConcurrently(
                        (parcel, scan) -> geocoder.regionOf(scan.postcode()), LOOKUPS_AT_ONCE, Named.as("locate"));

        // A parcel that is no longer scanned leaves the store, and the topic gets a tombstone.
        regions.toTable(Materialized.<String, String, KeyValueStore<Bytes, byte[]>>as("last-region")
                        .withValueSerde(Serdes.String())
                        .withTimeToLive(forgetAfter))
                .toStream()
                .to("parcel-regions");

        // The last window before a quiet spell closes too, by the idle time in application.yml.
        regions.groupBy((parcel, region) -> region, Grouped.with("by-region", Serdes.String(), Serdes.String()))
                .windowedBy(TimeWindows.ofSizeAndGrace(reportEvery, reportEvery.dividedBy(2)))
                .emitStrategy(EmitStrategy.onWindowClose())
                .count(Materialized.as("scans-per-region"))
                .toStream()
                .map((region, scans) -> KeyValue.pair(
                        region.key(), new RegionReport(region.window().startTime(), scans)))
                .to("region-reports");
        return builder.build();
    }
}
