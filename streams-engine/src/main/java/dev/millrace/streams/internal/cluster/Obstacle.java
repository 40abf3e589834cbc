package dev.millrace.streams.internal.cluster;

import dev.millrace.streams.errors.StreamsException;
import java.util.Collection;
import java.util.stream.Collectors;

/** A fault of the cluster that an operator can mend while the application waits, such as a missing topic or right. */
public final class Obstacle extends StreamsException {
    public Obstacle(String message) {
        super(message);
    }

    public Obstacle(String message, Throwable cause) {
        super(message, cause);
    }

    /** The resource is a phrase, such as {@code the group "orders"}. */
    public static Obstacle denied(String right, String resource, Throwable cause) {
        return new Obstacle("This application lacks the %s right on %s. Grant it.".formatted(right, resource), cause);
    }

    public static Obstacle deniedTopics(String right, Collection<String> topics, Throwable cause) {
        String names = topics.stream().distinct().sorted().collect(Collectors.joining("\" or \"", "\"", "\""));
        return denied(right, "the topic " + names, cause);
    }

    public static Obstacle noTransactions(String found) {
        return new Obstacle(("Exactly-once needs transactions, but %s. Either mend the cluster, or choose"
                        + " processing.guarantee=at_least_once (streams.guarantee=at-least-once in Spring Boot), with"
                        + " which a crash can repeat results.")
                .formatted(found));
    }
}
