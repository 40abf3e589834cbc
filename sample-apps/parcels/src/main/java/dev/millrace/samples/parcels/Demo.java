package dev.millrace.samples.parcels;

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
    private static final int LORRY = 1_000;

    private final KafkaTemplate<String, Object> kafka;
    private final Random random = new Random();
    private int parcels;

    Demo(KafkaTemplate<String, Object> kafka) {
        this.kafka = kafka;
    }

    @Bean
    KafkaAdmin.NewTopics topics() {
        return new KafkaAdmin.NewTopics(Stream.of("scans", "parcel-regions", "region-reports")
                .map(name -> TopicBuilder.name(name).partitions(2).build())
                .toArray(NewTopic[]::new));
    }

    @EventListener
    void printAddresses(ApplicationReadyEvent ready) {
        String port = ready.getApplicationContext().getEnvironment().getProperty("local.server.port");
        System.out.printf(
                "%nHealth     %1$s/actuator/health%nStatus     %1$s/actuator/streams%nDashboard  %1$s/actuator/streamsui%n%n",
                "http://127.0.0.1:" + port);
    }

    /** All else that is printed happens in the silence between two lorries. */
    @Scheduled(fixedRate = 40_000)
    @SuppressWarnings("FutureReturnValueIgnored") // The template logs a send that fails.
    void unloadLorry() {
        for (int i = 0; i < LORRY; i++) {
            kafka.send("scans", "parcel-" + parcels++, new Scan(Integer.toString(10_000 + random.nextInt(40_000))));
        }
        System.out.println("A lorry has brought " + LORRY + " parcels.");
    }

    @KafkaListener(topics = "parcel-regions", groupId = "demo-regions")
    void printFirstOfEachLorry(ConsumerRecord<String, String> row) {
        if (Integer.parseInt(row.key().replace("parcel-", "")) % LORRY == 0) {
            System.out.println(
                    row.key() + (row.value() == null ? " is forgotten." : " is in the " + row.value() + "."));
        }
    }

    @KafkaListener(topics = "region-reports", groupId = "demo-reports")
    void printReport(ConsumerRecord<String, String> report) {
        System.out.println("Report for the " + report.key() + ": " + report.value());
    }
}
