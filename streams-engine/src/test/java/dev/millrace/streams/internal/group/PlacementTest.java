package dev.millrace.streams.internal.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.Topology;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.state.Stores;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Assignment;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementTest {
    private static final Map<String, Object> PLAIN = Map.of();

    @Property(tries = 80, seed = "1")
    void settlesInBalanceAfterAnyChangeAndThenMovesNothing(
            @ForAll @Size(min = 1, max = 4) List<@IntRange(min = 1, max = 12) Integer> widths,
            @ForAll @Size(min = 1, max = 7) List<@IntRange(min = 0, max = 4) Integer> changes,
            @ForAll @IntRange(min = 0, max = 2) int standbys) {
        Assembly group = new Assembly(widths);
        group.settings.put("num.standby.replicas", standbys);
        for (int threads : changes) {
            if (threads == 0 && group.processes.size() > 1) {
                group.processes.remove(0);
            } else {
                group.add(Math.max(1, threads), PLAIN);
            }
            group.settle(8);
            int all = group.members().size();
            for (int part = 0; part < widths.size(); part++) {
                int id = part;
                assertThat(group.members().stream()
                                .flatMap(member -> member.active().stream())
                                .filter(task -> task.subtopology() == id))
                        .doesNotHaveDuplicates()
                        .hasSize(widths.get(id));
                for (Assembly.Peer process : group.processes) {
                    double share = (double) widths.get(id) * process.members.size() / all;
                    assertThat((double) process.active().stream()
                                    .filter(task -> task.subtopology() == id)
                                    .count())
                            .isBetween(Math.floor(share), Math.ceil(share));
                }
            }
            for (Assembly.Peer process : group.processes) {
                IntSummaryStatistics loads = process.members.stream()
                        .mapToInt(member -> member.active().size())
                        .summaryStatistics();
                assertThat(loads.getMax() - loads.getMin()).isLessThanOrEqualTo(1);
                assertThat(process.standbys()).noneMatch(process.active()::contains);
                process.active()
                        .forEach(task -> assertThat(group.processes)
                                .filteredOn(other -> other.standbys().contains(task))
                                .hasSize(Math.min(standbys, group.processes.size() - 1)));
            }
            List<Set<TaskId>> settled =
                    group.members().stream().map(Assembly.Member::active).toList();
            assertThat(group.round()).isFalse();
            assertThat(group.members()).map(Assembly.Member::active).isEqualTo(settled);
        }
    }

    @Test
    void aTaskMovesOnlyOnceItsNewOwnerHasCaughtUp() {
        Assembly group = new Assembly(List.of(4));
        Assembly.Peer first = group.add(4, PLAIN);
        group.settle(2);
        Assembly.Peer second = group.add(4, PLAIN);

        group.round();
        Set<TaskId> warming = second.standbys();
        group.round();
        assertThat(first.active()).hasSize(4);
        assertThat(second.standbys()).hasSize(2).isEqualTo(warming);

        group.catchUp();
        group.round();
        assertThat(second.standbys()).as("while the owner gives them up").isEqualTo(warming);
        assertThat(group.round()).isFalse();
        assertThat(second.active()).isEqualTo(warming);
    }

    @ParameterizedTest
    @CsvSource({"false, 8, 1", "true, 8, 1", "true, 13, 4"})
    void tasksThatStayOnAnInstanceStayOnTheirThreads(boolean inMemory, int partitions, int newcomers) {
        Assembly group = new Assembly(List.of(partitions));
        if (inMemory) {
            StreamsBuilder builder = new StreamsBuilder();
            builder.stream("shop.events-0").groupByKey().count(Materialized.as(Stores.inMemoryKeyValueStore("counts")));
            group.topology = builder.build();
        }
        Assembly.Peer first = group.add(2, PLAIN);
        group.settle(2);
        List<Set<TaskId>> before =
                first.members.stream().map(Assembly.Member::active).toList();

        for (int i = 0; i < newcomers; i++) {
            group.add(2, PLAIN);
            group.settle(8);
        }

        for (int thread = 0; thread < 2; thread++) {
            assertThat(first.members.get(thread).active()).isNotEmpty().isSubsetOf(before.get(thread));
        }
    }

    @Test
    void warmUpsKeepToTheirLimit() {
        Assembly group = new Assembly(List.of(12));
        group.settings.put("max.warmup.replicas", 2);
        group.add(1, PLAIN);
        group.settle(2);
        Assembly.Peer second = group.add(1, PLAIN);

        group.round();
        assertThat(second.standbys()).hasSize(2);
        group.settle(10);
        assertThat(second.active()).hasSize(6);
    }

    @Test
    void aDeadOwnersTasksGoAtOnceToTheThreadsWithTheirStandbys() {
        Assembly group = new Assembly(List.of(12, 5));
        group.settings.put("num.standby.replicas", 1);
        IntStream.range(0, 4).forEach(i -> group.add(2, PLAIN));
        group.settle(2);
        Set<TaskId> orphans = group.processes.remove(1).active();
        Map<TaskId, Assembly.Member> followers = new HashMap<>();
        group.members().forEach(member -> member.verdict.standbys().forEach(task -> followers.put(task, member)));

        group.round();

        assertThat(orphans)
                .isNotEmpty()
                .allMatch(task -> followers.get(task).active().contains(task));
    }

    @Test
    void aTaskWithoutAnOwnerGoesToItsFreshestCopy() {
        Assembly group = new Assembly(List.of(1));
        TaskId task = new TaskId(0, 0);
        group.add(1, PLAIN);
        group.add(1, PLAIN).onDisk.put(task, new Copy(Copy.Kind.ON_DISK, 50_000));
        Assembly.Peer freshest = group.add(1, PLAIN);
        freshest.onDisk.put(task, new Copy(Copy.Kind.ON_DISK, 90_000));

        assertThat(group.round()).isFalse();
        assertThat(freshest.active()).containsExactly(task);
    }

    @Test
    void theCopiesOfATaskLieInDifferentZones() {
        Assembly group = new Assembly(List.of(18));
        group.settings.putAll(Map.of("num.standby.replicas", 2, "rack.aware.assignment.tags", "zone"));
        Stream.of("a", "a", "a", "b", "b", "c").forEach(zone -> group.add(1, Map.of("client.tag.zone", zone)));
        group.settle(2);

        for (int partition = 0; partition < 18; partition++) {
            TaskId task = new TaskId(0, partition);
            assertThat(group.processes)
                    .filteredOn(process -> process.active().contains(task)
                            || process.standbys().contains(task))
                    .map(process -> process.terms.tags().get("zone"))
                    .containsExactlyInAnyOrder("a", "b", "c");
        }
    }

    @Test
    void aMemberGetsNoTaskThatItsTopologyWouldFormOtherwise() {
        Assembly group = new Assembly(List.of(4, 4, 4));
        Assembly.Peer old = group.add(1, PLAIN);
        group.settle(2);
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream("shop.events-0").groupByKey().count();
        builder.stream(List.of("shop.events-1", "shop.events-2")).groupByKey().count();
        group.topology = builder.build();
        Assembly.Peer edited = group.add(1, PLAIN);

        group.settle(5);
        assertThat(edited.active()).hasSize(2).allMatch(task -> task.subtopology() == 0);

        Collections.reverse(group.processes);
        group.round();
        assertThat(edited.active()).as("while the other still runs its own").hasSize(2);
        group.settle(5);
        assertThat(old.active()).hasSize(2).allMatch(task -> task.subtopology() == 0);
        assertThat(edited.members.get(0).partitions).hasSize(10);
    }

    @Test
    void twoTasksNeverShareAChangelog() {
        Assembly group = new Assembly(List.of(2, 2));
        group.topology = countingInto("left", "right");
        Assembly.Peer old = group.add(1, PLAIN);
        group.topology = countingInto("right", "left");
        group.add(1, PLAIN);

        group.settle(2);

        assertThat(old.active()).hasSize(4);
    }

    @Test
    void aLaterReleaseIsServedAsFarAsItsClaimCanBeRead() {
        Assembly group = new Assembly(List.of(4));
        group.add(1, PLAIN);
        Assembly.Member later = group.add(1, PLAIN).members.get(0);
        ByteBuffer longer = Wire.seal(out -> {
                    later.claim().write(out);
                    out.writeUTF("a field of version 2");
                })
                .putShort(0, (short) 2);
        Map<String, Subscription> subscriptions = group.subscriptions();
        subscriptions.put(
                later.id.toString(), new Subscription(later.subscription().topics(), longer, List.of()));
        assertThat(group.decide(subscriptions).get(later.id.toString()).partitions())
                .hasSize(2);

        longer.putShort(2, (short) 2);
        Map<String, Assignment> assignments = group.decide(subscriptions);
        assertThat(assignments.remove(later.id.toString()).partitions()).isEmpty();
        assertThat(assignments.values())
                .singleElement()
                .satisfies(leaders -> assertThat(leaders.partitions()).hasSize(4));
    }

    @Test
    void tenThousandTasksOnTwoHundredInstancesFitTheBrokersRecord() {
        Assembly group = new Assembly(Collections.nCopies(10, 1_000));
        group.settings.put("num.standby.replicas", 1);
        IntStream.range(0, 199).forEach(i -> group.add(2, Map.of("application.server", "10.0.3." + i + ":8080")));
        for (int change = 0; change < 2; change++) {
            for (boolean more = true; more; group.catchUp()) {
                more = group.round();

                assertThat(group.bytes).isLessThan(1_000_000);
            }
            assertThat(group.processes)
                    .allSatisfy(process -> assertThat(process.roster
                                    .hosts()
                                    .get(group.processes.get(7).terms.host())
                                    .active())
                            .isEqualTo(group.processes.get(7).active()));
            group.add(2, Map.of("application.server", "10.0.4." + change + ":8080"));
        }
    }

    private static Topology countingInto(String first, String second) {
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream("shop.events-0").groupByKey().count(Materialized.as(first));
        builder.stream("shop.events-1").groupByKey().count(Materialized.as(second));
        return builder.build();
    }
}
