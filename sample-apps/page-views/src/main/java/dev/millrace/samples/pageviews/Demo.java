package dev.millrace.samples.pageviews;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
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
import tools.jackson.databind.json.JsonMapper;

/** On the dev broker, and nowhere else: creates the topics, makes traffic and prints the results. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnBooleanProperty("streams.dev-broker.enabled")
@EnableScheduling
class Demo {
    private final KafkaTemplate<String, Object> kafka;
    private final Random random = new Random();
    private final List<String> pages = List.of("/", "/pricing", "/docs", "/blog");
    private final Map<String, Long> latest = new ConcurrentSkipListMap<>();

    Demo(KafkaTemplate<String, Object> kafka) {
        this.kafka = kafka;
    }

    @Bean
    KafkaAdmin.NewTopics topics() {
        return new KafkaAdmin.NewTopics(Stream.of("page-views", "page-traffic-sums", "page-alerts")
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

    @Scheduled(fixedRate = 100)
    void visit() {
        for (int i = 0; i < 20; i++) {
            // The first pages are the most popular.
            String page = pages.get(random.nextInt(1 + random.nextInt(pages.size())));
            send(
                    "page-views",
                    "visitor-" + random.nextInt(1000),
                    new PageView(page, random.nextInt(10) == 0 ? "SearchBot/2.1" : "Mozilla/5.0"));
        }
    }

    @KafkaListener(topics = "page-traffic-sums", groupId = "demo-sums")
    void remember(String json) {
        PageTraffic sum = JsonMapper.shared().readValue(json, PageTraffic.class);
        latest.put(sum.page(), sum.views());
    }

    @Scheduled(fixedRate = 2000)
    void printCounts() {
        if (!latest.isEmpty()) {
            System.out.println("Views this minute: " + latest);
        }
    }

    @KafkaListener(topics = "page-alerts", groupId = "demo-alerts")
    void printAlert(String json) {
        PageTraffic sum = JsonMapper.shared().readValue(json, PageTraffic.class);
        System.out.printf("ALERT: %s has had %d views in the minute from %s%n", sum.page(), sum.views(), sum.minute());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The template logs a send that fails.
    private void send(String topic, String key, Object value) {
        kafka.send(topic, key, value);
    }
}
