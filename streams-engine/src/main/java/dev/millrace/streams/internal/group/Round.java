package dev.millrace.streams.internal.group;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.processor.TaskId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Assignment;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The leader's work in one round: it reads the claims, applies {@link Placement} by the cooperative rules, and answers. */
final class Round {
    private static final Logger LOG = LoggerFactory.getLogger(Round.class);

    /** The broker keeps all subscriptions and assignments in one record, of about 1 MiB at most by default. */
    private static final int RECORD_BYTES = 950_000;

    /** About what that record has for each member beside them: its ids and timeouts. */
    private static final int MEMBER_BYTES = 250;

    private final TaskMap map;
    private final Terms terms;
    private final Policy policy;
    private final Map<String, Subscription> subscriptions;

    /** By process and thread. A member whose claim we cannot read is left out, and gets nothing. */
    private final Map<String, Claim> claims = new LinkedHashMap<>();

    private final Map<TaskId, Set<String>> holders = new HashMap<>();

    /** Whether some member still runs a task of another topology, which may write the changelog of one of ours. */
    private boolean foreignTasksRun;

    Round(TaskMap map, Terms terms, Policy policy, Map<String, Subscription> subscriptions) {
        this.map = map;
        this.terms = terms;
        this.policy = policy;
        this.subscriptions = new TreeMap<>(subscriptions);
        subscriptions.forEach((id, subscription) -> map.tasksOf(subscription.ownedPartitions())
                .keySet()
                .forEach(task ->
                        holders.computeIfAbsent(task, key -> new HashSet<>()).add(id)));
        Map<String, Claim> readable = new TreeMap<>();
        subscriptions.forEach(
                (id, subscription) -> readable.compute(id, (key, none) -> Claim.decode(subscription.userData())));
        readable.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.comparing(Claim::process)
                        .thenComparingInt(claim -> claim.member().thread())))
                .forEach(claim -> claims.put(claim.getKey(), claim.getValue()));
    }

    /** Everyone in the round; null if we cannot tell who some are. */
    @Nullable
    Set<MemberId> members() {
        return claims.size() < subscriptions.size()
                ? null
                : claims.values().stream().map(Claim::member).collect(Collectors.toSet());
    }

    /**
     * Gives every member's assignment.
     *
     * @param last the roster that the leader's own process has
     */
    Map<String, Assignment> decide(Cluster cluster, Roster last) {
        Map<TaskId, Set<TopicPartition>> tasks = map.tasksOf(subscriptions.values().stream()
                .flatMap(subscription -> subscription.topics().stream())
                .distinct()
                .flatMap(topic -> cluster.partitionsForTopic(topic).stream())
                .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                .toList());
        int stoppers = (int) claims.values().stream().filter(Claim::stopsAll).count();
        boolean stopsAll = stoppers > 0;
        Map<TaskId, Long> ends = Site.endsOf(claims.values().stream().map(Claim::copies));
        Map<String, Placement.Lot> lots =
                Placement.place(stopsAll ? Set.of() : tasks.keySet(), sites(ends), ends, policy);

        int members = subscriptions.size() - Math.max(0, stoppers - 1);
        Map<String, Verdict> verdicts = new HashMap<>();
        Map<String, List<TopicPartition>> partitions = new HashMap<>();
        claims.forEach((id, claim) -> {
            Placement.Lot lot = requireNonNull(lots.get(id));
            Set<TaskId> promised = withhold(id, claim, lot);
            List<TopicPartition> given = lot.active.stream()
                    .flatMap(task -> requireNonNull(tasks.get(task)).stream())
                    .toList();
            // One that revokes joins again by itself, unless it dies first and its successor inherits this verdict.
            boolean revokes = !Set.copyOf(given)
                    .containsAll(requireNonNull(subscriptions.get(id)).ownedPartitions());
            verdicts.put(
                    id,
                    new Verdict(
                            claim.process(),
                            claim.terms().digest(),
                            members,
                            lot.uneven || revokes,
                            stopsAll,
                            promised,
                            lot.standbys,
                            lot.warmUps,
                            null));
            partitions.put(id, given);
        });
        addNews(verdicts, rosterOf(lots), last, RECORD_BYTES - bytesOf(verdicts, partitions));

        Map<String, Assignment> assignments = new HashMap<>();
        subscriptions
                .keySet()
                .forEach(id -> assignments.put(
                        id,
                        new Assignment(
                                partitions.getOrDefault(id, List.of()),
                                verdicts.getOrDefault(id, Verdict.NONE).encode())));
        return assignments;
    }

    private List<Site> sites(Map<TaskId, Long> ends) {
        Map<UUID, List<Site.Member>> members = new TreeMap<>();
        Map<UUID, Terms> termsOf = new HashMap<>();
        Map<Terms, Set<Integer>> shared = new HashMap<>();
        claims.forEach((id, claim) -> {
            Set<Integer> runs = shared.computeIfAbsent(claim.terms(), terms::sharedWith);
            List<TopicPartition> partitions =
                    requireNonNull(subscriptions.get(id)).ownedPartitions();
            Set<TaskId> owned = new HashSet<>(map.tasksOf(partitions).keySet());
            claim.promised().stream().filter(task -> !holders.containsKey(task)).forEach(owned::add);
            foreignTasksRun |= partitions.stream()
                    .map(map::taskOf)
                    .anyMatch(task -> task == null || !runs.contains(task.subtopology()));
            termsOf.put(claim.process(), claim.terms());
            members.computeIfAbsent(claim.process(), key -> new ArrayList<>())
                    .add(new Site.Member(id, owned, claim.copies()));
        });
        subscriptions.forEach((id, subscription) -> foreignTasksRun |=
                !claims.containsKey(id) && !subscription.ownedPartitions().isEmpty());
        if (claims.size() < subscriptions.size()
                || shared.values().stream()
                        .anyMatch(runs -> runs.size() < terms.shapes().size())) {
            LOG.warn(
                    "Some members have another topology or release. Each gets only the tasks that it has in common with this instance.");
        }
        List<Site> sites = new ArrayList<>();
        members.forEach((process, threads) -> {
            Terms theirs = requireNonNull(termsOf.get(process));
            sites.add(new Site(process, theirs.tags(), requireNonNull(shared.get(theirs)), threads, ends));
        });
        return sites;
    }

    /**
     * Takes out the tasks that others have to give up first, which starts the next round, and gives them.
     * A member goes on following such a task meanwhile.
     */
    private Set<TaskId> withhold(String id, Claim claim, Placement.Lot lot) {
        Set<String> alone = Set.of(id);
        List<TaskId> withheld = lot.active.stream()
                .filter(task -> holders.containsKey(task) ? !alone.equals(holders.get(task)) : foreignTasksRun)
                .toList();
        for (TaskId task : withheld) {
            lot.active.remove(task);
            Copy copy = claim.copies().get(task);
            if (copy != null && copy.isFollowing()) {
                lot.standbys.add(task);
            }
        }
        return Set.copyOf(withheld);
    }

    private Roster rosterOf(Map<String, Placement.Lot> lots) {
        Map<String, Roster.Holding> hosts = new HashMap<>();
        claims.forEach((id, claim) -> {
            Roster.Holding holding = hosts.computeIfAbsent(
                    claim.terms().host(), host -> new Roster.Holding(true, new HashSet<>(), new HashSet<>()));
            Placement.Lot lot = requireNonNull(lots.get(id));
            holding.active().addAll(lot.active);
            holding.standby().addAll(lot.standbys);
        });
        hosts.remove("");
        return new Roster(hosts);
    }

    /** Tells one member of each process, as far as there is room. A process that is left out asks for another round. */
    private void addNews(Map<String, Verdict> verdicts, Roster roster, Roster last, long room) {
        Roster changes = roster.toggled(last);
        int wholeBytes = Wire.seal(roster::write).remaining();
        int changeBytes = Wire.seal(changes::write).remaining();
        Set<UUID> told = new HashSet<>();
        long left = Math.max(room, wholeBytes);
        for (Map.Entry<String, Claim> member : claims.entrySet()) {
            Claim claim = member.getValue();
            if (told.add(claim.process())) {
                boolean hasLast = claim.roster() == last.digest() && changeBytes < wholeBytes;
                int bytes = hasLast ? changeBytes : wholeBytes;
                boolean sends = claim.roster() != roster.digest() && bytes <= left;
                left -= sends ? bytes : 0;
                Verdict.News news =
                        new Verdict.News(roster.digest(), !sends ? Roster.EMPTY : hasLast ? changes : roster);
                verdicts.computeIfPresent(member.getKey(), (id, verdict) -> verdict.with(news));
            }
        }
    }

    private long bytesOf(Map<String, Verdict> verdicts, Map<String, List<TopicPartition>> partitions) {
        long bytes = 0;
        for (Map.Entry<String, Subscription> member : subscriptions.entrySet()) {
            Subscription subscription = member.getValue();
            bytes += MEMBER_BYTES
                    + subscription.topics().stream()
                            .mapToInt(topic -> 2 + topic.length())
                            .sum()
                    + (subscription.userData() == null
                            ? 0
                            : subscription.userData().remaining())
                    + bytesOf(subscription.ownedPartitions())
                    + bytesOf(partitions.getOrDefault(member.getKey(), List.of()))
                    + verdicts.getOrDefault(member.getKey(), Verdict.NONE)
                            .encode()
                            .remaining();
        }
        return bytes;
    }

    private static long bytesOf(List<TopicPartition> partitions) {
        return 4L * partitions.size()
                + partitions.stream()
                        .map(TopicPartition::topic)
                        .distinct()
                        .mapToInt(topic -> 6 + topic.length())
                        .sum();
    }
}
