package dev.millrace.samples.fraud;

import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.Topology;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Named;
import dev.millrace.streams.state.Stores;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class FraudTopology {
    @Bean
    Topology fraud(StreamsBuilder builder) {
        // The store's serdes are left to application.yml.
        builder.addStateStore(
                Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore(ImpossibleTravel.STORE), null, null));
        KTable<String, Card> cards = builder.table("cards", Materialized.as("cards-by-id"));
        builder.<String, Payment>stream("payments")
                .processValues(ImpossibleTravel::new, Named.as("impossible-travel"), ImpossibleTravel.STORE)
                .leftJoin(cards, (reason, card) -> new Alert(card == null ? null : card.account(), reason))
                .to("fraud-alerts");
        return builder.build();
    }
}
