package dev.millrace.streams.internal.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.processor.TaskId;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class PlacementTest {
    @Property(tries = 300, seed = "1")
    void balancesAndThenMovesNothing(
            @ForAll @Size(min = 1, max = 5) List<@IntRange(min = 1, max = 12) Integer> widths,
            @ForAll @IntRange(min = 1, max = 7) int before,
            @ForAll @IntRange(min = 1, max = 7) int after) {
        SortedSet<TaskId> tasks = new TreeSet<>();
        for (int part = 0; part < widths.size(); part++) {
            for (int partition = 0; partition < widths.get(part); partition++) {
                tasks.add(new TaskId(part, partition));
            }
        }
        Map<TaskId, String> placed =
                Placement.place(tasks, members(after, Placement.place(tasks, members(before, Map.of()))));

        assertThat(placed.keySet()).isEqualTo(tasks);
        assertBalanced(placed, after, task -> true);
        IntStream.range(0, widths.size())
                .forEach(part -> assertBalanced(placed, after, task -> task.subtopology() == part));
        assertThat(Placement.place(tasks, members(after, placed))).isEqualTo(placed);
    }

    @Test
    void aTaskWithoutAnOwnerGoesToItsState() {
        TaskId first = new TaskId(0, 0);
        TaskId second = new TaskId(0, 1);
        List<Placement.Member> members = List.of(
                new Placement.Member("a", new UUID(0, 1), 1, Set.of(), Set.of(second)),
                new Placement.Member("b", new UUID(0, 2), 1, Set.of(), Set.of(first)));
        assertThat(Placement.place(new TreeSet<>(Set.of(first, second)), members))
                .isEqualTo(Map.of(first, "b", second, "a"));
    }

    private static void assertBalanced(
            Map<TaskId, String> placed, int members, java.util.function.Predicate<TaskId> counted) {
        LongSummaryStatistics loads = IntStream.range(0, members)
                .mapToLong(
                        member -> owned(placed, member).stream().filter(counted).count())
                .summaryStatistics();
        assertThat(loads.getMax() - loads.getMin()).isLessThanOrEqualTo(1);
    }

    private static List<Placement.Member> members(int count, Map<TaskId, String> placed) {
        return IntStream.range(0, count)
                .mapToObj(member ->
                        new Placement.Member("m" + member, new UUID(0, member), 1, owned(placed, member), Set.of()))
                .toList();
    }

    private static Set<TaskId> owned(Map<TaskId, String> placed, int member) {
        return placed.keySet().stream()
                .filter(task -> placed.get(task).equals("m" + member))
                .collect(Collectors.toSet());
    }
}
