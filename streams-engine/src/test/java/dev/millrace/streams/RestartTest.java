package dev.millrace.streams;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A start in the place of a process that did not close. */
class RestartTest extends OnBroker {
    private static final CloseOptions LINGER =
            CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.REMAIN_IN_GROUP);

    @Test
    void aRestartTakesItsPredecessorsPlaceWithoutWaitingForTheSession() {
        cluster.settings.put("session.timeout.ms", 100_000);
        KafkaStreams first = cluster.running(cluster.counting());
        cluster.sendKeys(10);
        cluster.expectCounts(10, 1);
        first.close(LINGER);

        cluster.running(cluster.counting());
        cluster.sendKeys(10);

        cluster.expectCounts(10, 2);
        assertThat(members()).hasSize(1);
    }

    @Test
    void closingLeavesTheGroup() {
        cluster.settings.put("session.timeout.ms", 100_000);
        cluster.running(cluster.counting()).close();

        assertThat(members()).isEmpty();
    }

    @Test
    void twoCopiesOfADirectoryEndUpSideBySide() throws IOException {
        KafkaStreams first = cluster.running(cluster.counting());
        cluster.sendKeys(10);
        cluster.expectCounts(10, 1);
        Path slots = directory.resolve(cluster.id + ".millrace");
        Files.copy(
                slots.resolve("0/member-1"),
                Files.createDirectory(slots.resolve("1")).resolve("member-1"));

        KafkaStreams second = cluster.start(cluster.counting());
        cluster.sendKeys(10);

        Cluster.eventually(() -> assertThat(members()).hasSize(2));
        Cluster.eventually(() -> assertThat(List.of(first, second))
                .allSatisfy(streams -> assertThat(streams.status().tasks()).hasSize(1)));
        cluster.expectCounts(10, 2);
        assertThat(slots.resolve("0/member-1")).content().isNotEqualTo(Files.readString(slots.resolve("1/member-1")));
        assertThat(cluster.failures).isEmpty();
    }

    private Collection<?> members() {
        return Cluster.ADMIN
                .describeConsumerGroups(List.of(cluster.id))
                .all()
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .get(cluster.id)
                .members();
    }
}
