package dev.millrace.streams.internal.group;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.processor.TaskId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides which member runs each task and which follow its changelogs, as a pure function. {@link Shares} gives the
 * balance to aim for. A stateful task goes there only once that process is nearly caught up: until then it stays with its
 * owner, or else with its freshest copy, while the process warms up.
 */
final class Placement {
    private final List<Site> sites;
    private final Map<TaskId, Long> ends;
    private final Policy policy;
    private final Map<TaskId, Site> active = new TreeMap<>();
    private final Map<Site, Lot> lots = new HashMap<>();

    /** What a process or one of its members is to do. */
    static final class Lot {
        final Set<TaskId> active = new TreeSet<>();
        final Set<TaskId> warmUps = new TreeSet<>();

        /** Warm-ups included. */
        final Set<TaskId> standbys = new TreeSet<>();

        /** Whether it has more than its share, because it had a task's state open. */
        boolean uneven;
    }

    /** A member, with the tasks that count as its own. */
    private record Desk(Site.Member member, Set<TaskId> owned) implements Shares.Seat {
        @Override
        public int weight() {
            return 1;
        }

        @Override
        public boolean canRun(int subtopology) {
            return true;
        }

        @Override
        public Map<TaskId, Long> lags() {
            return member.copies().keySet().stream()
                    .filter(member::follows)
                    .collect(Collectors.toMap(task -> task, task -> 0L));
        }
    }

    private Placement(List<Site> sites, Map<TaskId, Long> ends, Policy policy) {
        this.sites = sites;
        this.ends = ends;
        this.policy = policy;
    }

    /**
     * Gives each member's lot, by its id.
     *
     * @param ends the highest position that any member reports for each task
     */
    static Map<String, Lot> place(Set<TaskId> tasks, List<Site> sites, Map<TaskId, Long> ends, Policy policy) {
        Placement placement = new Placement(sites, ends, policy);
        placement.placeActive(Shares.divide(tasks, sites, Shares.Deal.IN_RUNS));
        placement.placeStandbys();
        Map<String, Lot> byMember = new HashMap<>();
        sites.forEach(site -> placement.divideAmongThreads(site, placement.lotOf(site), byMember));
        return byMember;
    }

    private void placeActive(Map<TaskId, Site> balanced) {
        Map<TaskId, Site> cold = new TreeMap<>();
        balanced.forEach((task, site) -> {
            if (policy.isStateful(task) && !site.owned().contains(task) && lag(site, task) > policy.acceptableLag()) {
                cold.put(task, site);
            } else {
                activate(task, site);
            }
        });
        cold.forEach((task, wanted) -> activate(task, meanwhile(task, wanted)));
        cold.entrySet().stream()
                .filter(move -> active.get(move.getKey()) != move.getValue())
                .sorted(Comparator.comparing(move -> !move.getValue().follows(move.getKey())))
                .limit(policy.maxWarmUps())
                .forEach(move -> {
                    lotOf(move.getValue()).warmUps.add(move.getKey());
                    lotOf(move.getValue()).standbys.add(move.getKey());
                });
    }

    private Site meanwhile(TaskId task, Site wanted) {
        return sites.stream()
                .filter(site -> site.canRun(task.subtopology()))
                .min(Comparator.<Site, Boolean>comparing(site -> !site.owned().contains(task))
                        .thenComparingLong(site -> Math.max(policy.acceptableLag(), lag(site, task)))
                        .thenComparing(site -> site != wanted)
                        .thenComparingDouble(site -> (double) lotOf(site).active.size() / site.weight()))
                .orElse(wanted);
    }

    private void placeStandbys() {
        Map<TaskId, Site> stateful = new TreeMap<>(active);
        stateful.keySet().removeIf(task -> !policy.isStateful(task));
        Replicas.choose(stateful, sites, policy.standbys())
                .forEach((task, holders) ->
                        holders.forEach(site -> lotOf(site).standbys.add(task)));
    }

    /** Warm-ups count as the tasks that they will be, and standbys go where a promotion would keep the balance. */
    private void divideAmongThreads(Site site, Lot lot, Map<String, Lot> byMember) {
        Set<TaskId> tasks = new HashSet<>(lot.active);
        tasks.addAll(lot.warmUps);
        site.members.forEach(member -> byMember.put(member.id(), new Lot()));
        Function<Site.Member, Lot> lotOf = member -> requireNonNull(byMember.get(member.id()));
        Shares.divide(
                        tasks,
                        site.members.stream()
                                .map(member -> new Desk(member, member.owned()))
                                .toList(),
                        Shares.Deal.IN_TURNS)
                .forEach((task, desk) -> {
                    // Open state cannot change threads, and a promotion must not wait for it to be written and read
                    // again.
                    Site.Member member = site.members.stream()
                            .filter(other -> other.follows(task))
                            .findFirst()
                            .orElseGet(() -> keeperOf(task, site, desk.member()));
                    Lot own = lotOf.apply(member);
                    own.uneven |= lot.active.contains(task)
                            && member.follows(task)
                            && !member.id().equals(desk.member().id());
                    (lot.active.contains(task) ? own.active : own.warmUps).add(task);
                });

        List<Desk> desks = new ArrayList<>();
        for (Site.Member member : site.members) {
            Lot own = lotOf.apply(member);
            own.standbys.addAll(own.warmUps);
            desks.add(new Desk(
                    member,
                    Stream.concat(own.active.stream(), own.warmUps.stream()).collect(Collectors.toSet())));
        }
        Set<TaskId> all = new HashSet<>(tasks);
        all.addAll(lot.standbys);
        Shares.divide(all, desks, Shares.Deal.IN_TURNS).forEach((task, desk) -> {
            if (!tasks.contains(task)) {
                lotOf.apply(desk.member()).standbys.add(task);
            }
        });
    }

    /** Balance is not worth restoring a store in memory, unless a thread would otherwise have nothing to do. */
    private Site.Member keeperOf(TaskId task, Site site, Site.Member balanced) {
        return site.members.stream()
                .filter(member -> member.owned().contains(task)
                        && policy.inMemory().contains(task.subtopology())
                        && !balanced.owned().isEmpty())
                .findFirst()
                .orElse(balanced);
    }

    private long lag(Site site, TaskId task) {
        return site.lags().getOrDefault(task, ends.getOrDefault(task, 0L));
    }

    private void activate(TaskId task, Site site) {
        active.put(task, site);
        lotOf(site).active.add(task);
    }

    private Lot lotOf(Site site) {
        return lots.computeIfAbsent(site, key -> new Lot());
    }
}
