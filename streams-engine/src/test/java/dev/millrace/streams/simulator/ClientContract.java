package dev.millrace.streams.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.streams.KafkaClientSupplier;
import dev.millrace.streams.internal.cluster.Brokers;
import dev.millrace.streams.internal.format.Subscription;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.NoOffsetForPartitionException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ApplicationRecoverableException;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.utils.Time;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What the engine relies on Kafka for. The same tests run on the simulator's fakes and on a real broker. */
@Timeout(60)
abstract class ClientContract {
    private static final Duration SHORT = Duration.ofMillis(20);
    private static final Duration LONG = Duration.ofSeconds(10);
    private static final AtomicInteger NUMBERS = new AtomicInteger();

    final String topic = "topic" + NUMBERS.incrementAndGet();
    private final TopicPartition first = new TopicPartition(topic, 0);
    private final TopicPartition second = new TopicPartition(topic, 1);
    private final List<Runnable> closers = new ArrayList<>();
    private Admin admin;

    abstract KafkaClientSupplier clients();

    abstract String bootstrapServers();

    abstract Time time();

    /** Gives the log cleaner a chance. */
    abstract void clean();

    @BeforeEach
    void createTopic() throws Exception {
        admin = clients().getAdmin(settings());
        closers.add(() -> admin.close(Duration.ZERO));
        create(topic, Map.of());
    }

    @AfterEach
    void closeClients() {
        closers.forEach(Runnable::run);
    }

    @Test
    void aReaderOfCommittedRecordsStopsAtAnOpenTransactionAndStepsOverMarkersAndAborts() {
        Producer<byte[], byte[]> open = transactional("open");
        Producer<byte[], byte[]> other = transactional("other");
        write(other, "a");
        other.commitTransaction();
        until(() -> end(IsolationLevel.READ_COMMITTED) == 2);
        write(open, "aborted");
        write(other, "b");
        other.commitTransaction();

        until(() -> end(IsolationLevel.READ_UNCOMMITTED) == 5);
        assertThat(end(IsolationLevel.READ_COMMITTED)).isEqualTo(2);
        Consumer<byte[], byte[]> reader = reader(first);
        assertThat(readTo(reader, first, 2)).containsExactly("a");
        assertThat(reader.poll(SHORT.multipliedBy(5))).isEmpty();
        assertThat(reader.currentLag(first)).hasValue(0);

        open.close(LONG);
        assertThat(readTo(reader, first, 6)).containsExactly("b");
    }

    @Test
    void aNewEpochAbortsTheOldTransactionAndFencesItsProducer() throws Exception {
        Producer<byte[], byte[]> old = transactional("same");
        write(old, "aborted");
        assertThat(openTransactions()).containsExactly(topic + "same");

        transactional("same");

        assertThat(openTransactions()).isEmpty();
        assertThat(readTo(reader(first), first, 2)).isEmpty();
        assertThat(send(old, first, "key", "late")).isInstanceOf(ApplicationRecoverableException.class);
        assertThatThrownBy(old::commitTransaction).satisfies(ClientContract::isFencing);
    }

    @Test
    void anAdminCanFenceAProducer() {
        Producer<byte[], byte[]> producer = transactional("gone");
        write(producer, "aborted");

        admin.fenceProducers(List.of(topic + "gone"));

        assertThat(readTo(reader(first), first, 2)).isEmpty();
        assertThatThrownBy(producer::commitTransaction).satisfies(ClientContract::isFencing);
    }

    @Test
    void aTransactionThatIsLeftOpenTimesOut() {
        Producer<byte[], byte[]> slow = producer("transactional.id", topic + "slow", "transaction.timeout.ms", 300);
        slow.initTransactions();
        write(slow, "aborted");

        assertThat(readTo(reader(first), first, 2)).isEmpty();
        assertThatThrownBy(slow::commitTransaction).satisfies(ClientContract::isFencing);
    }

    @Test
    void aForcedCloseLeavesTheTransactionOpen() throws Exception {
        Producer<byte[], byte[]> producer = transactional("forced");
        write(producer, "open");

        producer.close(Duration.ZERO);

        time().sleep(200);
        assertThat(openTransactions()).containsExactly(topic + "forced");
    }

    @Test
    void offsetsAreWithheldWhileATransactionHasThemAndAZombieThatHasSentThemCanCommit() {
        Member zombie = settled(new Member());
        Producer<byte[], byte[]> producer = transactional("zombie");
        write(producer, "a");
        producer.sendOffsetsToTransaction(offset(7), zombie.consumer.groupMetadata());
        zombie.close(GroupMembershipOperation.LEAVE_GROUP);
        Member next = settled(new Member());

        assertThatThrownBy(() -> next.consumer.committed(Set.of(first), SHORT.multipliedBy(10)))
                .isInstanceOf(TimeoutException.class);

        producer.commitTransaction();
        assertThat(next.consumer.committed(Set.of(first), LONG)).isEqualTo(offset(7));
    }

    @Test
    void theGroupFencesAnOldGenerationAtItsOffsetsButNotAtItsRecords() {
        Member member = settled(new Member());
        ConsumerGroupMetadata old = member.consumer.groupMetadata();
        settled(member, new Member());
        Producer<byte[], byte[]> producer = transactional("stale");

        write(producer, "written");

        assertThatThrownBy(() -> producer.sendOffsetsToTransaction(offset(7), old))
                .isInstanceOf(CommitFailedException.class);
        assertThatThrownBy(producer::commitTransaction).isInstanceOf(KafkaException.class);
        assertThat(member.consumer.committed(Set.of(first), LONG).get(first)).isNull();
    }

    @Test
    void aPartitionMovesInTwoRoundsAndItsOwnerCanCommitAsItGivesItUp() {
        Member owner = settled(new Member());
        assertThat(owner.calls).containsExactly("claim", "assign", "verdict", "assigned [0, 1]");
        owner.calls.clear();
        owner.onRevoked = () -> owner.consumer.commitSync(offset(3), LONG);
        Member newcomer = new Member();

        settled(owner, newcomer);

        assertThat(owner.calls)
                .containsExactly(
                        "claim",
                        "assign",
                        "revoked [1]",
                        "verdict",
                        "assigned []",
                        "claim",
                        "assign",
                        "verdict",
                        "assigned []");
        assertThat(newcomer.calls).endsWith("verdict", "assigned [1]");
        assertThat(newcomer.consumer.committed(Set.of(first), LONG)).isEqualTo(offset(3));
    }

    @Test
    void nothingCanBeCommittedWhileTheMemberWaitsInARound() {
        Member one = settled(new Member());
        settled(one, new Member());
        one.calls.clear();

        one.consumer.enforceRebalance();
        pollUntil(() -> one.calls.contains("claim"), one);

        assertThatThrownBy(() -> one.consumer.commitSync(offset(1), LONG))
                .isInstanceOf(RebalanceInProgressException.class);
    }

    @Test
    void theBrokerDoesNotAskWhoOwnsAPartition() {
        Member leader = settled(new Member());
        Member follower = new Member();
        settled(leader, follower);
        assertThat(follower.consumer.assignment()).containsExactly(second);

        follower.consumer.commitSync(offset(5), LONG);

        assertThat(follower.consumer.committed(Set.of(first), LONG)).isEqualTo(offset(5));
    }

    @Test
    void aFollowerThatRejoinsWithOtherUserDataStartsARound() {
        Member leader = settled(new Member());
        Member follower = new Member();
        settled(leader, follower);
        leader.calls.clear();

        follower.userData++;
        follower.consumer.enforceRebalance();

        pollUntil(() -> leader.calls.contains("assign"), leader, follower);
    }

    @Test
    void aMemberThatStopsPollingIsDroppedAndThenHearsThatAllIsLost() {
        Member slow = settled(new Member("max.poll.interval.ms", 1_000));
        time().sleep(1_000);
        settled(new Member());
        slow.calls.clear();

        assertThatThrownBy(() -> slow.consumer.commitSync(offset(1), LONG)).isInstanceOf(CommitFailedException.class);
        pollUntil(() -> slow.calls.contains("claim"), slow);

        assertThat(slow.calls).startsWith("lost [0, 1]", "claim");
    }

    @Test
    void aMemberThatVanishesKeepsItsPartitionsForItsSession() {
        Member gone = settled(new Member("session.timeout.ms", 1_500));
        gone.close(GroupMembershipOperation.REMAIN_IN_GROUP);
        long closedMs = time().milliseconds();

        settled(new Member());

        assertThat(time().milliseconds() - closedMs).isGreaterThan(700);
    }

    @Test
    void aStaticMemberReturnsWithoutARoundAndFencesItsOldSelf() {
        Member old = settled(new Member("group.instance.id", "static"));
        ConsumerGroupMetadata oldIdentity = old.consumer.groupMetadata();

        Member back = settled(new Member("group.instance.id", "static"));

        assertThat(back.calls).containsExactly("claim", "verdict", "assigned [0, 1]");
        assertThat(back.consumer.groupMetadata().generationId()).isEqualTo(oldIdentity.generationId());
        Producer<byte[], byte[]> producer = transactional("old");
        write(producer, "a");
        assertThatThrownBy(() -> producer.sendOffsetsToTransaction(offset(1), oldIdentity))
                .isInstanceOf(FencedInstanceIdException.class);
        assertThatThrownBy(() -> pollUntil(() -> false, old)).isInstanceOf(FencedInstanceIdException.class);
    }

    @Test
    void aStaticMemberCanChooseToLeave() {
        Member leaving = settled(new Member("group.instance.id", "static", "session.timeout.ms", 120_000));

        leaving.close(GroupMembershipOperation.LEAVE_GROUP);

        assertThat(leaving.calls).endsWith("revoked [0, 1]");
        assertThat(settled(new Member()).consumer.assignment()).hasSize(2);
    }

    @Test
    void aPausedPartitionKeepsItsPositionAndAMissingOffsetIsNoZero() {
        assertThat(send(producer(), first, "key", "a")).isNull();
        Member member = settled(new Member());
        member.consumer.seek(first, 0);
        assertThat(member.consumer.poll(SHORT.multipliedBy(5))).isEmpty();

        member.consumer.seek(second, 0);
        member.consumer.resume(List.of(first));

        assertThat(readTo(member.consumer, first, 1)).containsExactly("a");
        Consumer<byte[], byte[]> lost = consumer(settings("group.id", topic + "none"));
        lost.assign(List.of(first));
        assertThatThrownBy(() -> lost.position(first, LONG)).isInstanceOf(NoOffsetForPartitionException.class);
        assertThatThrownBy(() -> lost.seek(second, 0)).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aReaderBelowPurgedRecordsIsTold() throws Exception {
        Producer<byte[], byte[]> producer = producer();
        List.of("a", "b").forEach(value -> send(producer, first, "key", value));

        admin.deleteRecords(Map.of(first, RecordsToDelete.beforeOffset(1)))
                .all()
                .get();

        Consumer<byte[], byte[]> reader = reader(first);
        assertThatThrownBy(() -> readTo(reader, first, 2)).isInstanceOf(OffsetOutOfRangeException.class);
        reader.seekToBeginning(List.of(first));
        assertThat(readTo(reader, first, 2)).containsExactly("b");
    }

    @Test
    void compactionKeepsEachKeysLastValueAndDropsOldTombstonesWithoutASign() throws Exception {
        TopicPartition compacted = new TopicPartition(topic + "-compacted", 0);
        create(
                compacted.topic(),
                Map.of(
                        "cleanup.policy", "compact",
                        "delete.retention.ms", "1",
                        "segment.ms", "1",
                        "min.cleanable.dirty.ratio", "0"));
        Producer<byte[], byte[]> producer = producer();
        send(producer, compacted, "kept", "old");
        send(producer, compacted, "deleted", "old");
        send(producer, compacted, "kept", "new");
        send(producer, compacted, "deleted", null);

        until(() -> {
            time().sleep(50);
            send(producer, compacted, "filler", "filler");
            clean();
            Consumer<byte[], byte[]> reader = reader(compacted);
            List<String> values = readTo(reader, compacted, 5);
            reader.close();
            values.removeIf("filler"::equals);
            return values.equals(List.of("new"));
        });
        assertThat(offsetOf(compacted, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED))
                .isZero();
    }

    @Test
    void theAdminTellsOfTopicsOneByOne() throws Exception {
        Map<String, KafkaFuture<TopicDescription>> found =
                admin.describeTopics(List.of(topic, "missing")).topicNameValues();

        assertThat(found.get(topic).get().partitions()).hasSize(2);
        assertThatThrownBy(() -> found.get("missing").get()).hasCauseInstanceOf(UnknownTopicOrPartitionException.class);
        assertThatThrownBy(() -> create(topic, Map.of())).hasCauseInstanceOf(TopicExistsException.class);
    }

    /** A member whose assignor deals the two partitions out in the order of the members' arrival. */
    final class Member implements ConsumerRebalanceListener {
        final List<String> calls = new ArrayList<>();
        final Consumer<byte[], byte[]> consumer;
        int userData = NUMBERS.incrementAndGet() << 8;
        Runnable onRevoked = () -> {};

        Member(Object... more) {
            Map<String, Object> settings = new HashMap<>(Map.of(
                    "group.id",
                    topic,
                    "group.protocol",
                    "classic",
                    "heartbeat.interval.ms",
                    50,
                    "partition.assignment.strategy",
                    List.of(Dealer.class),
                    "member",
                    this));
            settings.putAll(settings(more));
            consumer = consumer(settings);
            consumer.subscribe(List.of(topic), this);
        }

        void close(GroupMembershipOperation membership) {
            consumer.close(CloseOptions.groupMembershipOperation(membership).withTimeout(LONG));
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            note("revoked", partitions);
            onRevoked.run();
            onRevoked = () -> {};
        }

        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            note("assigned", partitions);
            consumer.pause(partitions);
            partitions.forEach(partition -> consumer.seek(partition, 0));
        }

        @Override
        public void onPartitionsLost(Collection<TopicPartition> partitions) {
            note("lost", partitions);
        }

        /** A real member's first request to join only fetches its id, so it claims twice. */
        void note(String call) {
            if (calls.isEmpty() || !calls.get(calls.size() - 1).equals(call)) {
                calls.add(call);
            }
        }

        private void note(String call, Collection<TopicPartition> partitions) {
            note(call + " "
                    + partitions.stream()
                            .map(TopicPartition::partition)
                            .sorted()
                            .toList());
        }
    }

    public static final class Dealer implements ConsumerPartitionAssignor, Configurable {
        private Member member;

        @Override
        public void configure(Map<String, ?> settings) {
            member = (Member) settings.get("member");
        }

        @Override
        public String name() {
            return "dealer";
        }

        @Override
        public List<RebalanceProtocol> supportedProtocols() {
            return List.of(RebalanceProtocol.COOPERATIVE);
        }

        @Override
        public ByteBuffer subscriptionUserData(Set<String> topics) {
            member.note("claim");
            return ByteBuffer.allocate(4).putInt(0, member.userData);
        }

        @Override
        public GroupAssignment assign(Cluster cluster, GroupSubscription group) {
            member.note("assign");
            Map<String, Subscription> members = group.groupSubscription();
            List<String> ids = members.keySet().stream()
                    .sorted(Comparator.comparing(id -> members.get(id).userData()))
                    .toList();
            Map<String, Assignment> dealt = new HashMap<>();
            ids.forEach(id -> dealt.put(id, new Assignment(new ArrayList<>())));
            for (int number = 0; number < 2; number++) {
                TopicPartition partition =
                        new TopicPartition(members.get(ids.get(0)).topics().get(0), number);
                String taker = ids.get(number % ids.size());
                if (ids.stream()
                        .allMatch(id -> id.equals(taker)
                                || !members.get(id).ownedPartitions().contains(partition))) {
                    dealt.get(taker).partitions().add(partition);
                }
            }
            return new GroupAssignment(dealt);
        }

        @Override
        public void onAssignment(Assignment assignment, ConsumerGroupMetadata metadata) {
            member.note("verdict");
        }
    }

    /** Polls until the members share the partitions evenly in one generation, and gives the first. */
    private Member settled(Member... members) {
        pollUntil(
                () -> Stream.of(members)
                        .allMatch(member -> member.consumer.assignment().size() == 2 / members.length
                                && member.consumer.groupMetadata().generationId()
                                        == members[0].consumer.groupMetadata().generationId()),
                members);
        return members[0];
    }

    private void pollUntil(BooleanSupplier condition, Member... members) {
        until(() -> {
            Stream.of(members).forEach(member -> member.consumer.poll(SHORT));
            return condition.getAsBoolean();
        });
    }

    private void until(BooleanSupplier condition) {
        for (long deadline = time().milliseconds() + 30_000; !condition.getAsBoolean(); time().sleep(5)) {
            assertThat(time().milliseconds()).as("the time of waiting").isLessThan(deadline);
        }
    }

    /** Follows the polls' next offsets up to this one. */
    private List<String> readTo(Consumer<byte[], byte[]> consumer, TopicPartition partition, long offset) {
        List<String> values = new ArrayList<>();
        until(() -> {
            ConsumerRecords<byte[], byte[]> polled = consumer.poll(SHORT);
            polled.forEach(record -> values.add(record.value() == null ? null : new String(record.value(), UTF_8)));
            OffsetAndMetadata next = polled.nextOffsets().get(partition);
            return next != null && next.offset() >= offset;
        });
        return values;
    }

    private void write(Producer<byte[], byte[]> producer, String value) {
        producer.beginTransaction();
        assertThat(send(producer, first, "key", value)).isNull();
    }

    /** Gives what the callback was told. */
    private static Exception send(Producer<byte[], byte[]> producer, TopicPartition to, String key, String value) {
        AtomicReference<Exception> told = new AtomicReference<>(new Exception("The flush has not waited."));
        Future<?> unused = producer.send(
                new ProducerRecord<>(
                        to.topic(), to.partition(), key.getBytes(UTF_8), value == null ? null : value.getBytes(UTF_8)),
                (metadata, failure) -> told.set(failure));
        producer.flush();
        return told.get();
    }

    /** The clients report it in several ways, and wrap an earlier report. */
    private static void isFencing(Throwable failure) {
        assertThat(failure.getClass() == KafkaException.class ? failure.getCause() : failure)
                .isInstanceOfAny(ApplicationRecoverableException.class, InvalidTxnStateException.class);
    }

    private Map<TopicPartition, OffsetAndMetadata> offset(long offset) {
        return Map.of(first, new OffsetAndMetadata(offset, "note"));
    }

    private List<String> openTransactions() throws Exception {
        ListTransactionsOptions open = new ListTransactionsOptions().filterStates(List.of(TransactionState.ONGOING));
        CompletableFuture<Collection<TransactionListing>> all =
                admin.listTransactions(open).all().toCompletionStage().toCompletableFuture();
        until(all::isDone);
        return all.get().stream()
                .map(TransactionListing::transactionalId)
                .filter(id -> id.matches(topic + "\\D+"))
                .toList();
    }

    private long end(IsolationLevel isolation) {
        return offsetOf(first, OffsetSpec.latest(), isolation);
    }

    private long offsetOf(TopicPartition partition, OffsetSpec which, IsolationLevel isolation) {
        return Brokers.await(admin.listOffsets(Map.of(partition, which), new ListOffsetsOptions(isolation))
                        .all())
                .get(partition)
                .offset();
    }

    private void create(String name, Map<String, String> settings) throws Exception {
        admin.createTopics(List.of(new NewTopic(name, 2, (short) 1).configs(settings)))
                .all()
                .get();
        new Brokers(() -> admin).awaitLeaders(Map.of(name, 2));
    }

    private Producer<byte[], byte[]> transactional(String id) {
        Producer<byte[], byte[]> producer = producer("transactional.id", topic + id);
        producer.initTransactions();
        return producer;
    }

    private Producer<byte[], byte[]> producer(Object... more) {
        Producer<byte[], byte[]> producer = clients().getProducer(settings(more));
        closers.add(() -> producer.close(Duration.ZERO));
        return producer;
    }

    private Consumer<byte[], byte[]> reader(TopicPartition partition) {
        Consumer<byte[], byte[]> reader = consumer(settings());
        reader.assign(List.of(partition));
        reader.seek(partition, 0);
        return reader;
    }

    private Consumer<byte[], byte[]> consumer(Map<String, Object> settings) {
        settings.putAll(Map.of(
                "auto.offset.reset",
                "none",
                "enable.auto.commit",
                false,
                "isolation.level",
                "read_committed",
                "fetch.max.wait.ms",
                20));
        Consumer<byte[], byte[]> consumer = clients().getConsumer(settings);
        closers.add(() -> consumer.close(CloseOptions.timeout(Duration.ZERO)));
        return consumer;
    }

    private Map<String, Object> settings(Object... more) {
        Map<String, Object> settings =
                new HashMap<>(Map.of("bootstrap.servers", bootstrapServers(), "retry.backoff.ms", 10));
        for (int i = 0; i < more.length; i += 2) {
            settings.put((String) more[i], more[i + 1]);
        }
        return settings;
    }
}
