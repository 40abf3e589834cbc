package dev.millrace.samples.orders;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.event.EventListener;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.TopicBuilder;
import org.springframework.kafka.core.KafkaAdmin;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

/** On the dev broker, and nowhere else: creates the topics, makes traffic and prints the results. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnBooleanProperty("streams.dev-broker.enabled")
@EnableScheduling
class Demo {
    private final KafkaTemplate<String, Object> kafka;
    private final Random random = new Random();
    private final List<String> products = List.of("anvil", "rope", "magnet");
    private final List<String> countries = List.of("DE", "BR", "JP", "KE");
    private int orders;

    Demo(KafkaTemplate<String, Object> kafka) {
        this.kafka = kafka;
    }

    @Bean
    KafkaAdmin.NewTopics topics() {
        return new KafkaAdmin.NewTopics(
                Stream.of("orders", "customers", "large-orders", "enriched-orders", "product-counts", "customer-totals")
                        .map(name -> TopicBuilder.name(name).partitions(4).build())
                        .toArray(NewTopic[]::new));
    }

    @EventListener
    void printAddresses(ApplicationReadyEvent ready) {
        String port = ready.getApplicationContext().getEnvironment().getProperty("local.server.port");
        System.out.printf(
                "%nHealth     %1$s/actuator/health%nStatus     %1$s/actuator/streams%nDashboard  %1$s/actuator/streamsui%n%n",
                "http://127.0.0.1:" + port);
    }

    @Scheduled(fixedRate = 500)
    void order() {
        if (orders++ == 0) {
            countries.forEach(
                    country -> send("customers", "customer-" + country, new Customer("Shop " + country, country)));
        }
        Order order = new Order(
                "order-" + orders,
                "customer-" + countries.get(random.nextInt(countries.size())),
                products.get(random.nextInt(products.size())),
                100 + random.nextInt(120_000));
        send("orders", order.id(), order);
    }

    @KafkaListener(
            topics = {"large-orders", "enriched-orders", "product-counts"},
            groupId = "demo")
    void print(ConsumerRecord<String, String> record) {
        System.out.printf("%-16s %-12s %s%n", record.topic(), record.key(), record.value());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The template logs a send that fails.
    private void send(String topic, String key, Object value) {
        kafka.send(topic, key, value);
    }
}
