package dev.millrace.streams.internal.group;

import dev.millrace.streams.processor.TaskId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Divides tasks among seats by their weights. In each sub-topology a seat gets its exact share, rounded up or down, and
 * the roundings even out over all. Within that, a task stays with its owner or goes to the least lagging copy.
 */
final class Shares<S extends Shares.Seat> {
    /** One task, in the units in which a seat is owed parts of one. */
    private static final long WHOLE = 1 << 20;

    /** How the tasks that nobody has a copy of are dealt. */
    enum Deal {
        /** Neighbouring partitions go to one seat, which keeps the roster small. */
        IN_RUNS,
        /** They go to different seats, so that a run which leaves later takes evenly from all. */
        IN_TURNS
    }

    /** A process, or a thread of one. */
    interface Seat {
        int weight();

        boolean canRun(int subtopology);

        Set<TaskId> owned();

        /** How far behind each of its copies is. */
        Map<TaskId, Long> lags();
    }

    private final class Account {
        final S seat;
        final Map<Integer, List<TaskId>> owned = new HashMap<>();

        /** How much rounding has kept from it so far. */
        long owed;

        /** In how many of the sub-topologies still to place it already owns more than its share rounded down. */
        int surplusAhead;

        /** How many tasks of the sub-topology in hand it lacks; below zero if it has some to give away. */
        int spare;

        Account(S seat) {
            this.seat = seat;
        }

        List<TaskId> ownedIn(int subtopology) {
            return owned.getOrDefault(subtopology, List.of());
        }
    }

    private final class Offer {
        final TaskId task;
        final Account account;
        final long lag;

        Offer(TaskId task, Account account, long lag) {
            this.task = task;
            this.account = account;
            this.lag = lag;
        }
    }

    private final List<Account> accounts;
    private final Map<TaskId, Account> owners = new HashMap<>();
    private final Map<Integer, List<Offer>> offers = new HashMap<>();
    private final Map<TaskId, S> placed = new TreeMap<>();

    private Shares(Set<TaskId> tasks, List<S> seats) {
        this.accounts = seats.stream().map(Account::new).toList();
        for (Account account : accounts) {
            for (TaskId task : account.seat.owned()) {
                if (tasks.contains(task)
                        && account.seat.canRun(task.subtopology())
                        && owners.putIfAbsent(task, account) == null) {
                    account.owned
                            .computeIfAbsent(task.subtopology(), id -> new ArrayList<>())
                            .add(task);
                }
            }
            account.seat.lags().forEach((task, lag) -> {
                if (tasks.contains(task) && account.seat.canRun(task.subtopology())) {
                    offers.computeIfAbsent(task.subtopology(), id -> new ArrayList<>())
                            .add(new Offer(task, account, lag));
                }
            });
        }
        offers.values()
                .forEach(copies -> copies.sort(
                        Comparator.<Offer>comparingLong(offer -> offer.lag).thenComparing(offer -> offer.task)));
    }

    /** Ties go to the earlier seat. Some seat has to be able to run each task. */
    static <S extends Seat> Map<TaskId, S> divide(Set<TaskId> tasks, List<S> seats, Deal deal) {
        Shares<S> shares = new Shares<>(tasks, seats);
        Map<Integer, List<TaskId>> subtopologies = tasks.stream()
                .sorted()
                .collect(Collectors.groupingBy(TaskId::subtopology, TreeMap::new, Collectors.toList()));
        subtopologies.forEach((id, group) -> shares.countSurplus(id, group.size(), 1));
        subtopologies.forEach((id, group) -> {
            shares.countSurplus(id, group.size(), -1);
            shares.makeRoom(id, group.size());
            shares.fill(id, group, deal);
        });
        return shares.placed;
    }

    private List<Account> ableToRun(int subtopology) {
        return accounts.stream()
                .filter(account -> account.seat.canRun(subtopology))
                .toList();
    }

    private long weightOf(List<Account> some) {
        return some.stream().mapToLong(account -> account.seat.weight()).sum();
    }

    private void countSurplus(int subtopology, long tasks, int change) {
        List<Account> able = ableToRun(subtopology);
        long weight = weightOf(able);
        for (Account account : able) {
            if (account.ownedIn(subtopology).size() > tasks * account.seat.weight() / weight) {
                account.surplusAhead += change;
            }
        }
    }

    private void makeRoom(int subtopology, long tasks) {
        List<Account> able = ableToRun(subtopology);
        long weight = weightOf(able);
        List<Account> roundedDown = new ArrayList<>();
        long left = tasks;
        for (Account account : able) {
            long exact = tasks * account.seat.weight();
            left -= exact / weight;
            account.spare =
                    (int) (exact / weight) - account.ownedIn(subtopology).size();
            account.owed += exact % weight * WHOLE / weight;
            if (exact % weight > 0) {
                roundedDown.add(account);
            }
        }
        Map<Account, Long> nextLags = nextLags(subtopology);
        roundedDown.sort(Comparator.<Account>comparingLong(account -> -account.owed)
                .thenComparing(account -> account.spare >= 0)
                .thenComparingLong(account -> nextLags.getOrDefault(account, Long.MAX_VALUE))
                .thenComparingInt(account -> account.surplusAhead));
        for (Account account : roundedDown.subList(0, (int) left)) {
            account.spare++;
            account.owed -= WHOLE;
        }
    }

    /** For each seat, the lag of the best copy of a task without an owner that it has no room for yet. */
    private Map<Account, Long> nextLags(int subtopology) {
        Map<Account, Integer> seen = new HashMap<>();
        Map<Account, Long> lags = new HashMap<>();
        for (Offer offer : offers.getOrDefault(subtopology, List.of())) {
            if (!owners.containsKey(offer.task) && seen.merge(offer.account, 1, Integer::sum) > offer.account.spare) {
                lags.putIfAbsent(offer.account, offer.lag);
            }
        }
        return lags;
    }

    private void fill(int subtopology, List<TaskId> tasks, Deal deal) {
        for (Offer offer : offers.getOrDefault(subtopology, List.of())) {
            if (offer.account.spare > 0 && isFree(offer.task)) {
                give(offer.task, offer.account);
            }
        }
        List<Account> able = ableToRun(subtopology);
        int next = 0;
        for (TaskId task : tasks) {
            Account owner = owners.get(task);
            if (isFree(task)) {
                while (able.get(next % able.size()).spare <= 0) {
                    next++;
                }
                give(task, able.get(next % able.size()));
                next += deal == Deal.IN_TURNS ? 1 : 0;
            } else if (owner != null) {
                placed.putIfAbsent(task, owner.seat);
            }
        }
    }

    private boolean isFree(TaskId task) {
        Account owner = owners.get(task);
        return !placed.containsKey(task) && (owner == null || owner.spare < 0);
    }

    private void give(TaskId task, Account account) {
        placed.put(task, account.seat);
        account.spare--;
        Account owner = owners.get(task);
        if (owner != null) {
            owner.spare++;
        }
    }
}
