package dev.millrace.benchmarks.pass;

import dev.millrace.streams.kstream.Materialized;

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
}
