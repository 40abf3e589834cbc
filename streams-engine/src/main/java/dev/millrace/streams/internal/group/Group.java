package dev.millrace.streams.internal.group;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.status.Rebalance;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Assignment;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Time;
import org.jspecify.annotations.Nullable;

/** One worker's membership of the consumer group, in terms of tasks. Everything runs on the worker's thread. */
public final class Group {
    /** Nobody commits during a round, so rounds that we ask for leave time between them. */
    private static final long BETWEEN_ROUNDS_MS = 500;

    private static final long NEVER = Long.MAX_VALUE;

    private final TaskMap map;
    private final Terms terms;
    private final Policy policy;
    private final Identity self;
    private final Listener listener;
    private final Time time;
    private @Nullable Consumer<?, ?> consumer;
    private Set<TaskId> tasks = Set.of();
    private Verdict verdict = Verdict.NONE;
    private boolean stopsAll;
    private int membersBefore;
    private int asked;
    private long askAtMs = NEVER;
    private long roundEndMs;
    private @Nullable Instant roundStart;
    private @Nullable Set<MemberId> ledMembers;

    /**
     * Who a worker is.
     *
     * @param process new each time an instance starts
     */
    public record Identity(UUID process, MemberId member, long sessionMs) {}

    /** The worker's side. The consumer calls it from inside {@code poll}, so it must not throw. */
    public interface Listener {
        default Map<TaskId, Copy> copies() {
            return Map.of();
        }

        /** The last that its process has heard. */
        default Roster roster() {
            return Roster.EMPTY;
        }

        /** These tasks are about to go to others. A commit still works. */
        default void revoked(Set<TaskId> tasks) {}

        /** Every task may already run elsewhere. Nothing may be committed. */
        default void lost() {}

        /**
         * A round has ended.
         *
         * @param added the partitions that the worker did not have before
         */
        default void assigned(Duties duties, Collection<TopicPartition> added, Rebalance round) {}

        /** This worker led the round that has just ended, which had exactly these members. */
        default void led(Set<MemberId> members) {}

        /** One worker of each process hears this after a round. */
        default void heard(Roster roster) {}

        /** A member has asked every instance to stop, and nobody has tasks any more. */
        void toldToStop();
    }

    public Group(Plan plan, StreamsConfig config, Identity self, Listener listener, Time time) {
        this.map = new TaskMap(plan);
        this.terms = Terms.of(plan, config);
        this.policy = Policy.of(plan, config);
        this.self = self;
        this.listener = listener;
        this.time = time;
    }

    /** What the consumer that is passed to {@link #join} needs among its settings. */
    public Map<String, Object> consumerSettings() {
        return Map.of(
                ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG,
                List.of(TaskAssignor.class),
                TaskAssignor.GROUP_KEY,
                this);
    }

    /** Call it before joining. */
    public void askAllToStop() {
        stopsAll = true;
    }

    public void join(Consumer<?, ?> through) {
        consumer = through;
        map.subscribe(through, new Callbacks());
    }

    /** Whether a round is under way. The generation is then unsure, so a commit could fail for no reason. */
    public boolean isRebalancing() {
        return roundStart != null;
    }

    /** Whether the worker has every task that is meant for it now. */
    public boolean isSettled() {
        return !isRebalancing() && !verdict.moreToCome();
    }

    /** Whether the last round had no member but those that ask all to stop. */
    public boolean haveAllStopped() {
        return verdict.stopsAll() && verdict.members() == 1;
    }

    /** Starts a round if there is reason to. Call it between polls. */
    public void askForRoundIfDue(boolean warmedUp) {
        long now = time.milliseconds();
        if (!isRebalancing() && (now >= askAtMs || (warmedUp && now - roundEndMs >= BETWEEN_ROUNDS_MS))) {
            asked++;
            askAtMs = NEVER;
            roundEndMs = now;
            requireNonNull(consumer)
                    .enforceRebalance(warmedUp ? "a warm-up has caught up" : "the assignment is out of date");
        }
    }

    Claim joining() {
        if (roundStart == null) {
            roundStart = Instant.ofEpochMilli(time.milliseconds());
        }
        ledMembers = null;
        return new Claim(
                self.process(),
                self.member(),
                asked,
                stopsAll,
                listener.roster().digest(),
                terms,
                verdict.promised(),
                listener.copies());
    }

    Map<String, Assignment> lead(Cluster cluster, Map<String, Subscription> subscriptions) {
        Round round = new Round(map, terms, policy, subscriptions);
        ledMembers = round.members();
        return round.decide(cluster, listener.roster());
    }

    void heard(@Nullable Verdict told) {
        verdict = requireNonNullElse(told, Verdict.NONE);
        if (told == null) {
            throw new StreamsException(
                    "The group's leader runs a later release of Millrace, which this one cannot work with. Upgrade this instance.");
        }
    }

    private String cause() {
        if (membersBefore == 0) {
            return "joined the group";
        }
        if (verdict.members() == membersBefore) {
            return "tasks moved";
        }
        return verdict.members() > membersBefore ? "member joined" : "member left";
    }

    /**
     * Works out what the verdict means for us, and when to ask for another. After a restart it is our predecessor's, and
     * nobody has seen our claim. If the terms are the same we begin at once, and ask only when a member that died with us
     * can no longer hold the round up.
     */
    private Duties accept() {
        boolean inherited = !verdict.process().equals(self.process());
        if (verdict.terms() != terms.digest() || (inherited && (verdict.stopsAll() || verdict.moreToCome()))) {
            askAtMs = roundEndMs + (verdict.members() == 0 ? self.sessionMs() : 0);
            verdict = Verdict.NONE;
            return Duties.NONE;
        }
        boolean soon = verdict.askAgain();
        Verdict.News news = verdict.news();
        if (news != null) {
            Roster roster = news.appliedTo(listener.roster());
            soon |= roster == null;
            if (roster != null) {
                listener.heard(roster);
            }
        }
        askAtMs = soon ? roundEndMs + BETWEEN_ROUNDS_MS : inherited ? roundEndMs + self.sessionMs() : NEVER;
        return new Duties(map.tasksOf(requireNonNull(consumer).assignment()), verdict.standbys(), verdict.warmUps());
    }

    private static List<TaskId> without(Set<TaskId> tasks, Set<TaskId> others) {
        return tasks.stream().filter(task -> !others.contains(task)).sorted().toList();
    }

    private final class Callbacks implements ConsumerRebalanceListener {
        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            listener.revoked(map.tasksOf(partitions).keySet());
        }

        @Override
        public void onPartitionsLost(Collection<TopicPartition> partitions) {
            membersBefore = 0;
            verdict = Verdict.NONE;
            listener.lost();
        }

        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> added) {
            roundEndMs = time.milliseconds();
            Duties duties = accept();
            Set<TaskId> now = duties.active().keySet();
            Instant start = requireNonNullElse(roundStart, Instant.ofEpochMilli(roundEndMs));
            Rebalance round = new Rebalance(
                    start,
                    Thread.currentThread().getName(),
                    cause(),
                    roundEndMs - start.toEpochMilli(),
                    without(now, tasks),
                    without(tasks, now));
            tasks = Set.copyOf(now);
            membersBefore = verdict.members();
            roundStart = null;
            if (verdict.stopsAll()) {
                listener.toldToStop();
            }
            listener.assigned(duties, added, round);
            if (ledMembers != null) {
                listener.led(ledMembers);
            }
        }
    }
}
