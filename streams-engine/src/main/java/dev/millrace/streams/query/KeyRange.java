package dev.millrace.streams.query;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The bounds and direction that the queries for a range of keys share. */
record KeyRange<K>(Optional<K> lower, Optional<K> upper, ResultOrder order) {
    static <K> KeyRange<K> of(@Nullable K lower, @Nullable K upper) {
        return new KeyRange<>(Optional.ofNullable(lower), Optional.ofNullable(upper), ResultOrder.ANY);
    }

    KeyRange<K> in(ResultOrder other) {
        return new KeyRange<>(lower, upper, other);
    }
}
