package dev.millrace.streams.internal.cluster;

import dev.millrace.streams.errors.StreamsException;

/** A fault of the cluster that an operator can mend while the application waits, such as a missing topic or right. */
public final class Obstacle extends StreamsException {
    public Obstacle(String message) {
        super(message);
    }

    public Obstacle(String message, Throwable cause) {
        super(message, cause);
    }

    public static Obstacle noTransactions(String found) {
        return new Obstacle(("Exactly-once needs transactions, but %s. Either mend the cluster, or choose"
                        + " processing.guarantee=at_least_once (streams.guarantee=at-least-once in Spring Boot), with"
                        + " which a crash can repeat results.")
                .formatted(found));
    }
}
