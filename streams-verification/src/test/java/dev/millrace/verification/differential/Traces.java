package dev.millrace.verification.differential;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.config.ConfigResource;

/**
 * What a running application shows to those who operate it.
 *
 * @param topics the partition count and the own settings of each internal topic, without the application's id
 * @param metrics the group, the tags' names and the name of each metric in JMX
 */
record Traces(Map<String, String> topics, Set<String> metrics) {
    static Traces of(Admin admin, String id) throws Exception {
        List<String> names = admin.listTopics().names().get().stream()
                .filter(name -> name.startsWith("app-" + id) && !name.endsWith("-millrace-topology-changelog"))
                .toList();
        Map<String, TopicDescription> described =
                admin.describeTopics(names).allTopicNames().get();
        Map<String, String> topics = new TreeMap<>();
        admin.describeConfigs(names.stream()
                        .map(name -> new ConfigResource(ConfigResource.Type.TOPIC, name))
                        .toList())
                .all()
                .get()
                .forEach((topic, config) -> topics.put(
                        topic.name().replace(id, ""),
                        described.get(topic.name()).partitions().size() + " "
                                + config.entries().stream()
                                        .filter(entry ->
                                                entry.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG)
                                        .map(entry -> entry.name() + "=" + entry.value())
                                        .sorted()
                                        .toList()));
        Set<String> metrics = new TreeSet<>();
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (ObjectName bean : server.queryNames(new ObjectName("kafka.streams:*"), null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(bean).getAttributes()) {
                metrics.add(bean.getKeyProperty("type") + " "
                        + new TreeSet<>(bean.getKeyPropertyList().keySet()) + " " + attribute.getName());
            }
        }
        return new Traces(topics, metrics);
    }

    /** Without the groups and names that the page on metrics lists as left out. There {@code *} stands for any text. */
    List<String> metricsThatAreKept() throws IOException {
        List<String> absent = Pattern.compile("`([^`]+)`")
                .matcher(Files.readString(Path.of("../docs/metrics.md")).split("## Left out\n", 2)[1])
                .results()
                .map(name -> name.group(1).replace("*", "\\S*"))
                .toList();
        // The page leaves out no metric of threads by a pattern.
        return metrics.stream()
                .filter(metric -> absent.stream()
                        .noneMatch(name -> metric.matches(name + " .*|.* " + name)
                                && !(metric.startsWith("stream-thread") && name.contains("*"))))
                .toList();
    }
}
