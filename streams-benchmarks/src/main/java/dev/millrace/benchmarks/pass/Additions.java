package dev.millrace.benchmarks.pass;

import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.Materialized;
import java.time.Duration;
import java.util.function.UnaryOperator;

/** What only Millrace offers, in a form that a program for either engine can call. */
public final class Additions {
    private Additions() {}

    /** Returns either engine's {@code Materialized}, with live values if it is Millrace's. */
    public static <M> M withLiveValues(M materialized) {
        if (materialized instanceof Materialized<?, ?, ?> ours) {
            ours.withLiveValues();
        }
        return materialized;
    }

    /** Takes Millrace's {@code KStream} of strings only. */
    @SuppressWarnings("unchecked")
    public static <S> S mapValuesConcurrently(S stream, UnaryOperator<String> call, int maxInFlight) {
        return (S) ((KStream<String, String>) stream)
                .mapValuesConcurrently((key, value) -> call.apply(value), maxInFlight);
    }

    /** Takes Millrace's {@code Materialized} only. */
    public static <M> M withTimeToLive(M materialized, Duration timeToLive) {
        ((Materialized<?, ?, ?>) materialized).withTimeToLive(timeToLive);
        return materialized;
    }
}
