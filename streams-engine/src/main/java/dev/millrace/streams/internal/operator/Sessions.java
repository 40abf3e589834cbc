package dev.millrace.streams.internal.operator;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.state.Found;
import dev.millrace.streams.internal.state.SessionTable;
import dev.millrace.streams.kstream.Initializer;
import dev.millrace.streams.kstream.Merger;
import dev.millrace.streams.kstream.SessionWindows;
import dev.millrace.streams.kstream.Windowed;
import java.util.List;
import org.apache.kafka.common.header.Headers;

/** Aggregates by sessions. A record merges the sessions that are within the gap of it into one. */
public final class Sessions<K, V, A> implements Step<K, V> {
    private final Fold<K, V, A> fold;
    private final Initializer<A> initializer;
    private final Merger<? super K, A> merger;
    private final long gapMs;

    /** Kafka Streams gives an update its record's headers only if it passes through the cache. */
    private final boolean keepsHeaders;

    private final OperatorContext<?, ?> context;
    private final SessionTable<K, A> sessions;
    private final Closing<K, A> closing;

    private Sessions(
            Fold<K, V, A> fold,
            Initializer<A> initializer,
            Merger<? super K, A> merger,
            SessionWindows shape,
            TableOptions options,
            OperatorContext<Windowed<K>, Change<A>> context) {
        this.fold = fold;
        this.initializer = initializer;
        this.merger = merger;
        this.gapMs = shape.inactivityGap();
        this.keepsHeaders =
                options.cached && context.config().getLong(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG) > 0;
        this.context = context;
        this.sessions = new SessionTable<>(options.storeIn(context));
        this.closing = new Closing<>(context, options, sessions, Durations.sum(gapMs, shape.gracePeriodMs()), 1);
        if (!options.emitsOnClose) {
            sessions.emitTo(context.downstream(), options.sendsOldValues);
        }
    }

    public static <K, V, A> Operator<K, V, Windowed<K>, Change<A>> of(
            Fold<K, V, A> fold,
            Initializer<A> initializer,
            Merger<? super K, A> merger,
            SessionWindows shape,
            TableOptions options) {
        return context -> new Sessions<>(fold, initializer, merger, shape, options, context);
    }

    @Override
    public void accept(K key, V value, long timestamp, Headers headers) {
        if (key == null) {
            context.dropped(DropReason.NULL_KEY);
            return;
        }
        long closeTime = closing.advance(timestamp);
        byte[] bytes = sessions.serialize(key);
        List<Found<A>> near = sessions.find(bytes, timestamp - gapMs, Durations.sum(timestamp, gapMs));
        long start = timestamp;
        long end = timestamp;
        A aggregate = initializer.apply();
        for (int i = 0; i < near.size(); i++) {
            Found<A> session = near.get(i);
            start = Math.min(start, session.start());
            end = Math.max(end, session.end());
            aggregate = merger.apply(key, aggregate, session.value());
        }
        if (end < closeTime) {
            context.dropped(DropReason.LATE);
        } else {
            Headers kept = keepsHeaders ? headers : InFlight.NO_HEADERS;
            A replaced = null;
            for (int i = 0; i < near.size(); i++) {
                Found<A> session = near.get(i);
                if (start == end) {
                    replaced = session.value();
                } else {
                    sessions.set(key, bytes, session.start(), session.end(), null, session.value(), timestamp, kept);
                }
            }
            sessions.set(key, bytes, start, end, fold.apply(key, value, aggregate), replaced, timestamp, kept);
        }
        closing.emit(headers);
    }
}
