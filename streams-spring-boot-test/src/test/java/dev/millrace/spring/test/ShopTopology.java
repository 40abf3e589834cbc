package dev.millrace.spring.test;

import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.Topology;
import dev.millrace.streams.kstream.KGroupedStream;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Produced;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.processor.PunctuationType;
import dev.millrace.streams.processor.api.Processor;
import dev.millrace.streams.processor.api.ProcessorContext;
import dev.millrace.streams.processor.api.Record;
import java.time.Duration;
import org.apache.kafka.common.serialization.Serdes;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class ShopTopology {
    @Bean
    Topology shop(StreamsBuilder builder) {
        KStream<String, ShopApplication.Order> orders = builder.stream("orders");
        KGroupedStream<String, ShopApplication.Order> byProduct = orders.groupBy((id, order) -> order.product());
        byProduct.count(Materialized.as("totals")).toStream().to("order-totals");
        byProduct
                .windowedBy(TimeWindows.ofSizeAndGrace(Duration.ofMinutes(1), Duration.ofDays(1)))
                .count(Materialized.as("per-minute"));
        orders.process(Ticks::new).to("ticks", Produced.valueSerde(Serdes.Long()));
        return builder.build();
    }

    static class Ticks implements Processor<String, ShopApplication.Order, String, Long> {
        @Override
        public void init(ProcessorContext<String, Long> context) {
            context.schedule(
                    Duration.ofHours(1),
                    PunctuationType.WALL_CLOCK_TIME,
                    now -> context.forward(new Record<>("tick", now, now)));
        }

        @Override
        public void process(Record<String, ShopApplication.Order> record) {}
    }
}
