package dev.millrace.streams.state;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.core.Nulls;
import java.util.Arrays;
import java.util.Objects;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** A session's aggregate with its headers. */
public final class AggregationWithHeaders<AGG> {
    private final AGG aggregation;
    private final Headers headers;

    private AggregationWithHeaders(AGG aggregation, Headers headers) {
        this.aggregation = aggregation;
        this.headers = requireNonNull(headers, "headers must not be null");
    }

    /** The pair, or null if the aggregate is null. */
    public static <AGG> @Nullable AggregationWithHeaders<AGG> make(@Nullable AGG aggregation, Headers headers) {
        return aggregation == null ? null : new AggregationWithHeaders<>(aggregation, headers);
    }

    /** The pair, even if the aggregate is null. */
    public static <AGG> AggregationWithHeaders<AGG> makeAllowNullable(@Nullable AGG aggregation, Headers headers) {
        return new AggregationWithHeaders<>(Nulls.allow(aggregation), headers);
    }

    /** The pair's aggregate, or null if there is no pair. */
    public static <AGG> @Nullable AGG getAggregationOrNull(
            @Nullable AggregationWithHeaders<AGG> aggregationWithHeaders) {
        return aggregationWithHeaders == null ? null : aggregationWithHeaders.aggregation;
    }

    /** The aggregate. */
    public AGG aggregation() {
        return aggregation;
    }

    /** The headers. */
    public Headers headers() {
        return headers;
    }

    @Override
    public String toString() {
        return "AggregationWithHeaders{aggregation=" + aggregation + ", headers=" + headers + "}";
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof AggregationWithHeaders<?> that
                && Objects.equals(aggregation, that.aggregation)
                && Arrays.equals(headers.toArray(), that.headers.toArray());
    }

    @Override
    public int hashCode() {
        return Objects.hash(aggregation, Arrays.hashCode(headers.toArray()));
    }
}
