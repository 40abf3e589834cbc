package dev.millrace.streams.internal.state;

import dev.millrace.streams.DslStoreFormat;
import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.internal.tier.Cell;
import dev.millrace.streams.internal.tier.Cursor;
import java.util.function.LongSupplier;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** What the views of windows and of sessions share: they show only what has not expired. */
abstract class TimedView<K, V> extends View<V> {
    TimedView(StoreDefinition<?> definition, DslStoreFormat format) {
        super(definition, format);
    }

    final void putAt(K key, @Nullable V value, long time, LongSupplier tiebreak) {
        Headers own = headersOf(value);
        byte[] userKey = keyBytes(key, own);
        Timeline timeline = writable().timeline();
        if (timeline.admit(time)) {
            write(timeline.cellOf(userKey, time, tiebreak.getAsLong()), value, own);
        } else {
            contents().host.dropped(DropReason.LATE);
        }
    }

    final @Nullable V getAt(K key, long time, long tiebreak) {
        Cell cell = contents().timeline().cellOf(keyBytes(key), time, tiebreak);
        return time < entries().oldestShown() ? null : read(cell);
    }

    final Cursor ofKey(K key, Span span, boolean reverse) {
        return entries().ofKey(keyBytes(key), span.notBefore(entries().oldestShown()), reverse);
    }

    final Cursor ofKeys(@Nullable K first, @Nullable K last, Span span, boolean reverse) {
        Coding coding = contents().coding;
        return entries()
                .ofKeys(
                        coding.boundBytes(first),
                        coding.boundBytes(last),
                        span.notBefore(entries().oldestShown()),
                        reverse);
    }
}
