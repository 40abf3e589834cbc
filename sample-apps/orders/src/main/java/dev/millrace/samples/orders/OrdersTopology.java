package dev.millrace.samples.orders;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.Topology;
import dev.millrace.streams.kstream.Grouped;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Repartitioned;
import dev.millrace.streams.kstream.TimeWindows;
import java.time.Duration;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class OrdersTopology {
    @Bean
    Topology orders(StreamsBuilder builder, @Value("${orders.large-from-cents}") long largeFromCents) {
        KStream<String, Order> orders = builder.<String, Order>stream("orders").filter((id, order) -> order != null);
        KTable<String, Customer> customers = builder.table("customers", Materialized.as("customers-by-id"));

        orders.filter((id, order) -> order.cents() >= largeFromCents).to("large-orders");

        orders.groupBy((id, order) -> order.product(), Grouped.as("by-product"))
                .windowedBy(TimeWindows.ofSizeAndGrace(Duration.ofMinutes(1), Duration.ofSeconds(10)))
                .count(Materialized.as("orders-by-product"))
                .toStream()
                .map((product, count) -> KeyValue.pair(
                        product.key(), new ProductCount(product.window().startTime(), count)))
                .to("product-counts");

        KStream<String, Order> byCustomer =
                orders.selectKey((id, order) -> order.customerId()).repartition(Repartitioned.as("by-customer"));
        byCustomer
                .groupByKey()
                .aggregate(
                        () -> 0L, (customer, order, sum) -> sum + order.cents(), Materialized.as("cents-by-customer"))
                .toStream()
                .to("customer-totals");
        byCustomer.leftJoin(customers, EnrichedOrder::new).to("enriched-orders");
        return builder.build();
    }
}
