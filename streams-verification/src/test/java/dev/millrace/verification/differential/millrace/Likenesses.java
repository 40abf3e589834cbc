package dev.millrace.verification.differential.millrace;

import static dev.millrace.verification.differential.millrace.Corrections.PLUS;
import static java.time.Duration.ofMillis;

import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.kstream.JoinWindows;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.verification.differential.millrace.Corrections.Case;
import java.util.List;

/** Small programs on which both engines must agree, in corners that seeded input seldom reaches. */
public final class Likenesses {
    /** Another key moves the store's clock, just past the window that has the first record. */
    static final String AT_THE_START = "a:k=x@8 a:j=x@8 a:j=x@9 a:k=x@9";

    static final String WITH_THE_START = "k/7-8=1 j/7-8=1 j/9-10=1 j/8-9=2 k/9-10=1 k/8-9=2";

    static final String LATE = "a:k=x@7 a:j=x@9 a:j=x@10 a:k=x@8";
    static final String WITH_THE_LATE = "k/5-7=1 j/7-9=1 j/10-12=1 j/8-10=2 k/8-10=1";

    private Likenesses() {}

    public static List<Case> all() {
        return List.of(
                new Case(
                        "two unmatched records with one key and time do not delay a release",
                        List.of(),
                        b -> outerJoin(b, JoinWindows.ofTimeDifferenceWithNoGrace(ofMillis(10))),
                        "a:o=l@0 b:x=r@1 a:y=l@2 a:y=m@2 a:z=l@5 a:p=l@11 a:q=l@13",
                        "o=l+null x=null+r y=l+null y=m+null"),
                new Case(
                        "with uneven bounds a release waits for the last record released",
                        List.of(),
                        b -> outerJoin(
                                b,
                                JoinWindows.ofTimeDifferenceWithNoGrace(ofMillis(4))
                                        .before(ofMillis(20))),
                        "b:x=r@1 a:y=l@3 a:p=l@8 b:q=r@22",
                        "y=l+null"),
                new Case(
                        "options without a store end a table's versions",
                        List.of(),
                        b -> b.table("a", Corrections.versions())
                                .filter((key, value) -> true, Materialized.with(null, null))
                                .leftJoin(b.<String, String>table("b"), PLUS)
                                .toStream(),
                        "a:a=x@3 a:a=y@0",
                        "a=x+null a=y+null"),
                new Case(
                        "a cached sliding window has the record at its start",
                        List.of(),
                        b -> Corrections.slidingCount(b, 1),
                        AT_THE_START,
                        WITH_THE_START),
                new Case(
                        "a late record opens a cached sliding window",
                        List.of(),
                        b -> Corrections.slidingCount(b, 2),
                        LATE,
                        WITH_THE_LATE));
    }

    private static KStream<String, String> outerJoin(StreamsBuilder builder, JoinWindows windows) {
        return Corrections.stream(builder).outerJoin(builder.<String, String>stream("b"), PLUS, windows);
    }
}
