package dev.millrace.streams.internal.group;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Assignment;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.GroupSubscription;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Configurable;
import org.jspecify.annotations.Nullable;

/** Plugs a {@link Group} into the consumer, which makes this by reflection. */
public final class TaskAssignor implements ConsumerPartitionAssignor, Configurable {
    /** The consumer setting under which the member's {@link Group} travels. */
    static final String GROUP_KEY = "millrace.group";

    private @Nullable Group group;

    @Override
    public void configure(Map<String, ?> settings) {
        group = (Group) settings.get(GROUP_KEY);
    }

    @Override
    public String name() {
        return "millrace";
    }

    @Override
    public List<RebalanceProtocol> supportedProtocols() {
        return List.of(RebalanceProtocol.COOPERATIVE);
    }

    @Override
    public ByteBuffer subscriptionUserData(Set<String> topics) {
        return group().joining().encode();
    }

    @Override
    public GroupAssignment assign(Cluster cluster, GroupSubscription subscriptions) {
        return new GroupAssignment(group().lead(cluster, subscriptions.groupSubscription()));
    }

    @Override
    public void onAssignment(Assignment assignment, ConsumerGroupMetadata metadata) {
        group().heard(Verdict.decode(assignment.userData()));
    }

    private Group group() {
        return Objects.requireNonNull(group, "The assignor works only in a consumer that Millrace has made.");
    }
}
