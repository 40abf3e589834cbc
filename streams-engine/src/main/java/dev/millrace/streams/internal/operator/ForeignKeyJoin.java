package dev.millrace.streams.internal.operator;

import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.format.Answer;
import dev.millrace.streams.internal.format.Murmur3;
import dev.millrace.streams.internal.format.Subscription;
import dev.millrace.streams.internal.state.Table;
import dev.millrace.streams.kstream.ValueJoiner;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.ValueAndTimestamp;
import java.util.Arrays;
import java.util.function.BiFunction;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Joins a table with another by a foreign key. A left row subscribes to its foreign key through one topic; the task that
 * has that key answers, now and at each change, through another; and the left task joins the answer with its row, unless
 * that has changed since.
 *
 * @param leftValues for the hash by which a stale answer is known
 * @param storedForeignKeys for the keys of the subscription store
 */
public record ForeignKeyJoin<K, L, F, R, V>(
        boolean keepsLeft,
        BiFunction<? super K, ? super L, ? extends F> foreignKey,
        ValueJoiner<? super L, ? super R, ? extends V> joiner,
        String store,
        Encoding.Recipe<K> primaryKeys,
        Encoding.Recipe<L> leftValues,
        Encoding.Recipe<F> storedForeignKeys,
        Encoding.Recipe<R> rightValues) {

    public Operator<K, Change<L>, F, byte[]> subscribe() {
        return Subscribing::new;
    }

    /** Keeps or drops a subscription, and passes it on to be answered. */
    public Operator<F, byte[], F, Subscription> receive() {
        return context -> {
            Table<byte[], byte[]> subscribers = new Table<>(context.getStateStore(store));
            Encoding<F> keys = storedForeignKeys.open(context.config());
            Step<F, Subscription> next = context.downstream();
            return (key, message, timestamp, headers) -> {
                Subscription subscription = Subscription.read(message);
                if (key != null) {
                    boolean stays = subscription.instruction() >= Subscription.JOIN_AND_ANSWER;
                    subscribers
                            .row(Subscription.storeKey(keys.writePresent(key, headers), subscription.primaryKey()))
                            .set(stays ? message : null, timestamp, timestamp, headers);
                }
                next.accept(key, subscription, timestamp, headers);
            };
        };
    }

    public Operator<F, Subscription, K, Answer> answerSubscription(Lookup<F, R> right) {
        return context -> {
            Lookup.Reader<F, R> rows = right.open(context);
            Answering answering = new Answering(context);
            return (key, subscription, timestamp, headers) -> {
                if (subscription.instruction() == Subscription.LEAVE) {
                    return;
                }
                ValueAndTimestamp<R> row = key == null ? null : rows.get(key, Lookup.NOW);
                if (row != null || subscription.instruction() != Subscription.JOIN_AND_ANSWER_IF_FOUND) {
                    R value = subscription.instruction() == Subscription.LEAVE_AND_ANSWER_NULL
                            ? null
                            : Lookup.valueOf(row);
                    answering.send(
                            subscription,
                            answering.values.write(value, headers),
                            Math.max(timestamp, Lookup.timestampOf(row)),
                            headers);
                }
            };
        };
    }

    /** Tells every subscriber of a right row's change. The row is serialized once for all. */
    public Operator<F, Change<R>, K, Answer> answerChange() {
        return context -> {
            KeyValueStore<byte[], byte[]> subscribers = context.getStateStore(store);
            Encoding<F> keys = storedForeignKeys.open(context.config());
            Answering answering = new Answering(context);
            Serializer<byte[]> asItIs = new ByteArraySerializer();
            return (key, change, timestamp, headers) -> {
                if (change.outOfOrder()) {
                    return;
                }
                byte[] value = answering.values.write(change.newValue(), headers);
                try (KeyValueIterator<byte[], byte[]> rows = subscribers.prefixScan(
                        Subscription.storeKey(keys.writePresent(key, headers), new byte[0]), asItIs)) {
                    while (rows.hasNext()) {
                        answering.send(Subscription.read(rows.next().value), value, timestamp, headers);
                    }
                }
            };
        };
    }

    public Operator<K, Answer, K, V> resolve(Lookup<K, L> left) {
        return context -> {
            Lookup.Reader<K, L> rows = left.open(context);
            Encoding<L> lefts = leftValues.open(context.config());
            Encoding<R> rights = rightValues.open(context.config());
            Step<K, V> next = context.downstream();
            return (key, answer, timestamp, headers) -> {
                L value = Lookup.valueOf(rows.get(key, Lookup.NOW));
                if (Arrays.equals(answer.hash(), hash(lefts.write(value, headers)))) {
                    boolean present = answer.value() != null || (keepsLeft && value != null);
                    next.accept(
                            key,
                            present ? joiner.apply(value, rights.read(answer.value(), headers)) : Nulls.allow(null),
                            timestamp,
                            headers);
                }
            };
        };
    }

    private static byte @Nullable [] hash(byte @Nullable [] value) {
        return value == null ? null : Murmur3.of(value);
    }

    private final class Subscribing implements Step<K, Change<L>> {
        private final OperatorContext<F, byte[]> context;
        private final Step<F, byte[]> next;
        private final Encoding<K> keys;
        private final Encoding<L> values;
        private final Encoding<F> foreignKeys;

        Subscribing(OperatorContext<F, byte[]> context) {
            this.context = context;
            this.next = context.downstream();
            this.keys = primaryKeys.open(context.config());
            this.values = leftValues.open(context.config());
            this.foreignKeys = storedForeignKeys.open(context.config());
        }

        @Override
        public void accept(K key, Change<L> change, long timestamp, Headers headers) {
            if (change.outOfOrder() || (change.newValue() == null && change.oldValue() == null)) {
                return;
            }
            F was = change.oldValue() == null ? null : foreignKey.apply(key, change.oldValue());
            F now = change.newValue() == null ? null : foreignKey.apply(key, change.newValue());
            boolean moves =
                    was != null && !Arrays.equals(foreignKeys.write(was, headers), foreignKeys.write(now, headers));
            Subscription message = new Subscription(
                    Subscription.LEAVE,
                    hash(values.write(change.newValue(), headers)),
                    keys.writePresent(key, headers),
                    context.taskId().partition());
            if (moves) {
                send(
                        was,
                        message,
                        keepsLeft || now != null ? Subscription.LEAVE : Subscription.LEAVE_AND_ANSWER_NULL,
                        timestamp,
                        headers);
            }
            if (keepsLeft || now != null) {
                send(
                        now,
                        message,
                        keepsLeft || moves ? Subscription.JOIN_AND_ANSWER : Subscription.JOIN_AND_ANSWER_IF_FOUND,
                        timestamp,
                        headers);
            } else if (!moves && change.newValue() != null) {
                context.dropped(DropReason.NULL_KEY);
            }
        }

        private void send(@Nullable F to, Subscription message, byte instruction, long timestamp, Headers headers) {
            next.accept(
                    Nulls.allow(to),
                    new Subscription(instruction, message.hash(), message.primaryKey(), message.partition()).bytes(),
                    timestamp,
                    headers);
        }
    }

    private final class Answering {
        final Encoding<R> values;
        private final Encoding<K> keys;
        private final Step<K, Answer> next;

        Answering(OperatorContext<K, Answer> context) {
            this.values = rightValues.open(context.config());
            this.keys = primaryKeys.open(context.config());
            this.next = context.downstream();
        }

        void send(Subscription to, byte @Nullable [] value, long timestamp, Headers headers) {
            next.accept(
                    keys.read(to.primaryKey(), headers),
                    new Answer(to.hash(), value, to.partition()),
                    timestamp,
                    headers);
        }
    }
}
