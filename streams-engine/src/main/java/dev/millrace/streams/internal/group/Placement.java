package dev.millrace.streams.internal.group;

import dev.millrace.streams.processor.TaskId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/**
 * Decides which member should run each task. Members' counts differ by at most one, within each sub-topology and over
 * all. Within that, a task stays with its owner, or else goes to a process that has its state on disk.
 */
final class Placement {
    private Placement() {}

    /** A thread of some process, with the tasks that it runs now. */
    record Member(String id, UUID process, int thread, Set<TaskId> owned, Set<TaskId> onDisk) {}

    private static final class Seat {
        final Member member;
        final Map<Integer, Long> ownedBySubtopology;
        /** In how many sub-topologies it has been given one task more than the even share. */
        int extras;
        /** In how many of those still to place it already owns more than the even share. */
        int surplusAhead;

        int room;

        Seat(Member member) {
            this.member = member;
            this.ownedBySubtopology =
                    member.owned().stream().collect(Collectors.groupingBy(TaskId::subtopology, Collectors.counting()));
        }

        boolean ownsMoreThan(int share, int subtopology) {
            return ownedBySubtopology.getOrDefault(subtopology, 0L) > share;
        }
    }

    /** Gives each task's member id. */
    static Map<TaskId, String> place(SortedSet<TaskId> tasks, List<Member> members) {
        // Threads of different processes alternate, so that ties spread tasks over the processes.
        List<Seat> seats = members.stream()
                .sorted(Comparator.comparingInt(Member::thread)
                        .thenComparing(Member::process)
                        .thenComparing(Member::id))
                .map(Seat::new)
                .toList();
        Map<Integer, List<TaskId>> subtopologies =
                tasks.stream().collect(Collectors.groupingBy(TaskId::subtopology, TreeMap::new, Collectors.toList()));
        subtopologies.forEach((id, group) -> countSurplus(seats, id, group.size() / seats.size(), 1));

        Map<TaskId, String> placed = new HashMap<>();
        subtopologies.forEach((id, group) -> {
            countSurplus(seats, id, group.size() / seats.size(), -1);
            makeRoom(seats, id, group);
            List<TaskId> left =
                    fill(seats, group, placed, (member, task) -> member.owned().contains(task));
            left = fill(seats, left, placed, (member, task) -> member.onDisk().contains(task));
            fill(seats, left, placed, (member, task) -> true);
        });
        return placed;
    }

    private static void countSurplus(List<Seat> seats, int subtopology, int share, int change) {
        for (Seat seat : seats) {
            if (seat.ownsMoreThan(share, subtopology)) {
                seat.surplusAhead += change;
            }
        }
    }

    private static void makeRoom(List<Seat> seats, int subtopology, List<TaskId> tasks) {
        int share = tasks.size() / seats.size();
        List<Seat> byClaim = new ArrayList<>(seats);
        byClaim.sort(Comparator.<Seat>comparingInt(seat -> seat.extras)
                .thenComparing(seat -> !seat.ownsMoreThan(share, subtopology))
                .thenComparingInt(seat -> seat.surplusAhead));
        for (int i = 0; i < byClaim.size(); i++) {
            int extra = i < tasks.size() % seats.size() ? 1 : 0;
            byClaim.get(i).room = share + extra;
            byClaim.get(i).extras += extra;
        }
    }

    /** Places each task with the first member that has room and suits it, and gives back the rest. */
    private static List<TaskId> fill(
            List<Seat> seats, List<TaskId> tasks, Map<TaskId, String> placed, BiPredicate<Member, TaskId> suits) {
        List<TaskId> left = new ArrayList<>();
        for (TaskId task : tasks) {
            seats.stream()
                    .filter(seat -> seat.room > 0 && suits.test(seat.member, task))
                    .findFirst()
                    .ifPresentOrElse(
                            seat -> {
                                seat.room--;
                                placed.put(task, seat.member.id());
                            },
                            () -> left.add(task));
        }
        return left;
    }
}
