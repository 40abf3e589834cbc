package dev.millrace.spring.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.millrace.spring.StoreUnavailableException;
import dev.millrace.spring.StreamsStores;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.Topology;
import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.Materialized;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.kafka.common.serialization.Serdes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.testcontainers.service.connection.ServiceConnection;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.test.EmbeddedKafkaBroker;
import org.springframework.kafka.test.context.EmbeddedKafka;
import org.springframework.test.annotation.DirtiesContext;
import org.testcontainers.kafka.KafkaContainer;

/** Spring's own ways to give a test a broker. */
@SpringBootTest(
        classes = BrokersTest.Counting.class,
        properties = {"spring.application.name=embedded", "streams.state.dir=target/state"})
@EmbeddedKafka(topics = "orders")
@DirtiesContext
class BrokersTest {
    @EnableAutoConfiguration
    static class Counting {
        @Bean
        Topology counts(StreamsBuilder builder) {
            builder.stream("orders", Consumed.with(Serdes.String(), Serdes.String()))
                    .groupByKey()
                    .count(Materialized.as("totals"));
            return builder.build();
        }
    }

    @Test
    void embeddedKafkaNeedsNoSetting(@Autowired ApplicationContext context) {
        assertCounts(context, "anvil");
    }

    /** The container stands for the embedded broker, so that the test needs no Docker. */
    @Test
    void aServiceConnectionBeatsTheSettings(@Autowired EmbeddedKafkaBroker broker, @TempDir Path state) {
        KafkaContainer container = mock(KafkaContainer.class);
        when(container.getBootstrapServers()).thenReturn(broker.getBrokersAsString());

        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(Counting.class, Connected.class)
                .initializers(
                        starting -> starting.getBeanFactory().registerSingleton("started", new Started(container)))
                .run(
                        "--spring.application.name=connected",
                        "--streams.state.dir=" + state,
                        "--spring.kafka.bootstrap-servers=not-an-address")) {
            assertCounts(context, "rope");
        }
    }

    record Started(KafkaContainer container) {}

    static class Connected {
        @Bean
        @ServiceConnection
        KafkaContainer kafka(Started started) {
            return started.container();
        }
    }

    @SuppressWarnings("unchecked")
    private static void assertCounts(ApplicationContext context, String key) {
        context.getBean(KafkaTemplate.class).send("orders", key, "1").join();
        await().atMost(Duration.ofSeconds(60))
                .ignoreException(StoreUnavailableException.class)
                .untilAsserted(() -> assertThat(context.getBean(StreamsStores.class)
                                .keyValue("totals")
                                .get(key))
                        .contains(1L));
    }
}
