package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.errors.MissingSourceTopicException;
import dev.millrace.streams.errors.ProcessorStateException;
import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.cluster.Obstacle;
import dev.millrace.streams.internal.task.Rewind;
import dev.millrace.streams.internal.tier.DamagedStateException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.ApplicationRecoverableException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.InconsistentGroupProtocolException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.OutOfOrderSequenceException;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;
import org.jspecify.annotations.Nullable;

/** What to do about a failure. All failures of a worker or of the set-up are sorted here. */
sealed interface Remedy {
    /** An outage, a fencing or a lost race: drop what is uncommitted and go on. */
    record Retry(Throwable cause) implements Remedy {}

    /** Only an operator can help. The application waits for that if it is set to, and stops otherwise. */
    record Mend(StreamsException problem) implements Remedy {}

    /** Another member has joined under our static id. */
    record Replaced(StreamsException problem) implements Remedy {}

    /** It ends by itself, and the status says meanwhile what is awaited. */
    record Wait(String reason) implements Remedy {}

    /** Trying again would fail again. */
    record Stop(StreamsException problem) implements Remedy {}

    static Remedy of(RuntimeException failure) {
        if (failure instanceof Rewind || DamagedStateException.isCauseOf(failure)) {
            return new Retry(failure);
        }
        if (failure instanceof Obstacle || failure instanceof MissingSourceTopicException) {
            return new Mend((StreamsException) failure);
        }
        // What user code throws arrives wrapped, so it is never mistaken for a client's failure.
        if (failure instanceof StreamsException problem) {
            return new Stop(problem);
        }
        // The clients wrap an earlier error in several ways, and the innermost one tells the most.
        List<Throwable> causes = new ArrayList<>();
        for (Throwable cause = failure; cause != null && causes.size() < 10; cause = cause.getCause()) {
            causes.add(0, cause);
        }
        for (Throwable cause : causes) {
            Remedy remedy = ofClientError(cause, failure);
            if (remedy != null) {
                return remedy;
            }
        }
        String what = failure.getClass() == KafkaException.class
                ? String.valueOf(causes.get(0).getMessage())
                : "The cause is a " + failure.getClass().getName() + ".";
        return new Stop(new StreamsException("The thread cannot go on. " + what, failure));
    }

    /** Whether a store's files have failed, however that was wrapped on its way through the topology. */
    static boolean concernsTheDisk(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(20)
                .anyMatch(ProcessorStateException.class::isInstance);
    }

    /** Whether the broker or the producer refused a record for what it is. */
    static boolean isRefusedRecord(Throwable error) {
        return error instanceof RecordTooLargeException
                || error instanceof RecordBatchTooLargeException
                || error instanceof InvalidRecordException
                || error instanceof InvalidTimestampException
                || error instanceof InvalidTopicException;
    }

    /** Whether a send's failure is one for the production handler, rather than about rights or fencing. */
    static boolean concernsOneRecord(Throwable error) {
        return error instanceof RetriableException
                || (isRefusedRecord(error) && !(error instanceof InvalidTopicException));
    }

    private static @Nullable Remedy ofClientError(Throwable error, RuntimeException whole) {
        if (error instanceof TransactionalIdAuthorizationException) {
            return new Mend(
                    Obstacle.noTransactions(
                            "this application lacks the Write right on the transactional ids that start with its application.id"));
        }
        if (error instanceof GroupAuthorizationException denied && denied.groupId() != null) {
            return new Mend(Obstacle.denied("Read", "the group \"%s\"".formatted(denied.groupId()), whole));
        }
        // The publisher explains its own denials, so this is a consumer's.
        if (error instanceof TopicAuthorizationException denied
                && !denied.unauthorizedTopics().isEmpty()) {
            return new Mend(Obstacle.deniedTopics("Read", denied.unauthorizedTopics(), whole));
        }
        if (error instanceof AuthorizationException) {
            return new Mend(new Obstacle(
                    "A right is denied: %s Grant the application Read on its group and inputs, Write on its outputs, and"
                                    .formatted(error.getMessage())
                            + " Read, Write, Create and Delete on the topics that start with its application.id.",
                    whole));
        }
        if (error instanceof AuthenticationException) {
            return new Mend(new Obstacle(
                    "The broker refused the connection with %s. Check security.protocol and the sasl.* and ssl.* settings."
                            .formatted(error.getClass().getSimpleName()),
                    whole));
        }
        if (error instanceof InconsistentGroupProtocolException) {
            return new Wait(
                    "The consumer group has members that are not Millrace. Waiting for them to leave, which those of a stopped Kafka Streams application do within 45 s. If they still run, stop them or use another application.id.");
        }
        if (error instanceof ConfigException
                && String.valueOf(error.getMessage()).contains("resolvable")) {
            return new Mend(new Obstacle("No host in bootstrap.servers can be resolved. Check their names.", whole));
        }
        if (error instanceof IllegalArgumentException
                && String.valueOf(error.getMessage()).contains("JAAS")) {
            // Its message may quote a part of the password, so it is no cause of ours.
            return new Stop(new StreamsException(
                    "sasl.jaas.config is malformed. Quote each value, and end it with a semicolon."));
        }
        if (error.getClass() == KafkaException.class
                && String.valueOf(error.getMessage()).contains("transaction.max.timeout.ms")) {
            return new Mend(new Obstacle(
                    "transaction.timeout.ms, a minute by default, is above the brokers' transaction.max.timeout.ms. Lower the first, or raise the second.",
                    whole));
        }
        if (error instanceof FencedInstanceIdException) {
            return new Replaced(new StreamsException(
                    "Another instance has the same group.instance.id. Give each instance its own.", whole));
        }
        boolean passes = error instanceof RetriableException
                || error instanceof ApplicationRecoverableException
                || error instanceof TransactionAbortableException
                || error instanceof CommitFailedException
                || error instanceof RebalanceInProgressException
                || error instanceof InvalidTxnStateException
                || error instanceof OutOfOrderSequenceException;
        return passes ? new Retry(error) : null;
    }
}
