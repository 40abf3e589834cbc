package dev.millrace.samples.pageviews;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.Topology;
import dev.millrace.streams.kstream.Grouped;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.state.Stores;
import java.time.Duration;
import org.apache.kafka.common.serialization.Serdes;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class PageViewsTopology {
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final Duration GRACE = Duration.ofSeconds(10);

    @Bean
    Topology pageViews(StreamsBuilder builder, @Value("${page-views.alert-above}") long threshold) {
        KStream<String, PageTraffic> traffic = builder.<String, PageView>stream("page-views")
                .filter((visitor, view) -> view != null && !view.isBot())
                .groupBy((visitor, view) -> view.page(), Grouped.as("by-page"))
                .windowedBy(TimeWindows.ofSizeAndGrace(MINUTE, GRACE))
                .count(Materialized.as("views-per-minute"))
                .toStream()
                .map((page, views) -> KeyValue.pair(
                        page.key(), new PageTraffic(page.key(), page.window().startTime(), views)));
        traffic.to("page-traffic-sums");

        Duration kept = MINUTE.plus(GRACE);
        builder.addStateStore(Stores.windowStoreBuilder(
                Stores.persistentWindowStore(OncePerMinute.STORE, kept, MINUTE, false),
                Serdes.String(),
                Serdes.Long()));
        traffic.filter((page, sum) -> sum.views() > threshold)
                .processValues(OncePerMinute::new, OncePerMinute.STORE)
                .to("page-alerts");
        return builder.build();
    }
}
