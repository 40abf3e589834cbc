package dev.millrace.streams.internal.cluster;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Uuid;

/** The ids that topics had when they were last seen. A topic that is deleted and made again has a new one. */
final class TopicIds {
    private final Map<String, Uuid> ids = new HashMap<>();

    /** Notes those that are new to it. */
    void note(Map<String, TopicDescription> topics) {
        topics.forEach((name, topic) -> ids.putIfAbsent(name, topic.topicId()));
    }

    /** Notes all, and gives those that had another id. */
    Set<String> replacedAmong(Map<String, TopicDescription> topics) {
        Set<String> replaced = new TreeSet<>();
        topics.forEach((name, topic) -> {
            Uuid before = ids.put(name, topic.topicId());
            if (before != null && !before.equals(topic.topicId())) {
                replaced.add(name);
            }
        });
        return replaced;
    }

    void keepOnly(Set<String> names) {
        ids.keySet().retainAll(names);
    }
}
