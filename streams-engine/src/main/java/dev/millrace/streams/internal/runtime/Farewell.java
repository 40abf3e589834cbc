package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.internal.group.Group;
import dev.millrace.streams.internal.plan.Plan;
import java.time.Duration;
import java.util.UUID;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.utils.Timer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Joins the group to tell every instance to stop, and stays until they have, since a busy one can miss a round. */
final class Farewell implements Group.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Farewell.class);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private boolean heard;

    private Farewell() {}

    static void say(Plan plan, WorkerClients clients, Shared shared) {
        Farewell farewell = new Farewell();
        Group group = new Group(
                plan,
                shared.config(),
                new Group.Identity(new UUID(0, 0), clients.member, clients.sessionMs),
                farewell,
                shared.time());
        group.askAllToStop();
        try {
            Consumer<?, ?> consumer = clients.visitor(group.consumerSettings());
            try {
                group.join(consumer);
                for (Timer timer = shared.time().timer(PATIENCE);
                        !group.haveAllStopped() && timer.notExpired();
                        timer.update()) {
                    consumer.poll(Duration.ofMillis(50));
                }
            } finally {
                consumer.close(CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP)
                        .withTimeout(Duration.ofSeconds(2)));
            }
        } catch (RuntimeException e) {
            LOG.debug("Joining the group failed", e);
        }
        if (!farewell.heard) {
            LOG.error("Could not tell the other instances to stop. Stop them by hand.");
        }
    }

    @Override
    public void toldToStop() {
        heard = true;
    }
}
