package dev.millrace.samples.fraud;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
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
    private int payments;

    Demo(KafkaTemplate<String, Object> kafka) {
        this.kafka = kafka;
    }

    @Bean
    KafkaAdmin.NewTopics topics() {
        return new KafkaAdmin.NewTopics(Stream.of("payments", "cards", "fraud-alerts")
                .map(name -> TopicBuilder.name(name).partitions(4).build())
                .toArray(NewTopic[]::new));
    }

    @EventListener
    void printAddresses(ApplicationReadyEvent ready) {
        String port = ready.getApplicationContext().getEnvironment().getProperty("local.server.port");
        System.out.printf(
                "%nHealth     %1$s/actuator/health%nStatus     %1$s/actuator/streams%nDashboard  %1$s/actuator/streamsui%nA card     %1$s/cards/card-1%n%n",
                "http://127.0.0.1:" + port);
    }

    @Scheduled(fixedRate = 100)
    void pay() {
        if (payments++ == 0) {
            IntStream.range(0, 10).forEach(card -> send("cards", "card-" + card, new Card("account-" + card)));
        }
        Object payment = payments % 70 == 0
                ? List.of("not a payment")
                : new Payment(payments % 45 == 0 ? "BR" : "DE", 100 + random.nextInt(10_000));
        send("payments", "card-" + random.nextInt(10), payment);
    }

    @KafkaListener(topics = "fraud-alerts", groupId = "demo-alerts")
    void printAlert(ConsumerRecord<String, String> alert) {
        System.out.println("ALERT on " + alert.key() + ": " + alert.value());
    }

    // The engine creates this topic as it starts.
    @KafkaListener(
            topicPattern = "fraud-alerts-dead-letters",
            groupId = "demo-dead-letters",
            properties = "metadata.max.age.ms=1000")
    void printDeadLetter(ConsumerRecord<String, String> letter) {
        System.out.println("Dead letter from " + letter.key() + ": " + letter.value());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The template logs a send that fails.
    private void send(String topic, String key, Object value) {
        kafka.send(topic, key, value);
    }
}
