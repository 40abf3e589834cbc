package dev.millrace.streams.internal.state;

import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.Codec;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.core.TimeWindow;
import dev.millrace.streams.internal.tier.Stored;
import dev.millrace.streams.internal.tier.Tier;
import dev.millrace.streams.internal.tier.Update;
import dev.millrace.streams.kstream.Windowed;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** One open store: its bytes, its serdes and who hears of its changes. Views and tables are thin layers over it. */
final class Contents {
    /** A store that does not expire is one segment. */
    static final long ONLY_SEGMENT = 0;

    final StoreSpec spec;
    final StateHost host;
    final Tier tier;
    final @Nullable Timeline timeline;
    private final Runnable afterWrite;
    private @Nullable Step<Object, Change<Object>> listener;

    Contents(StoreSpec spec, StateHost host, Tier tier, Runnable afterWrite) {
        this.spec = spec;
        this.host = host;
        this.tier = tier;
        this.timeline =
                spec.definition().storage() instanceof Storage.OfWindows windows ? new Timeline(windows, tier) : null;
        this.afterWrite = afterWrite;
    }

    byte[] keyBytes(@Nullable Object key) {
        byte[] bytes = key == null ? null : encode(spec.key(), key);
        if (bytes == null) {
            throw new NullPointerException(
                    "The store \"%s\" was given a key that is null, or serializes to null.".formatted(spec.name()));
        }
        return bytes;
    }

    byte @Nullable [] valueBytes(@Nullable Object value) {
        return value == null ? null : encode(spec.value(), value);
    }

    Object userKey(byte[] bytes) {
        return Nulls.allow(decode(spec.key(), bytes));
    }

    /** The key as a table emits it and a scan shows it. */
    Object key(byte[] bytes) {
        return timeline == null
                ? userKey(bytes)
                : new Windowed<>(
                        userKey(Timeline.userKeyOf(bytes)),
                        TimeWindow.ofSize(Timeline.startOf(bytes), timeline.storage.windowSize()));
    }

    @Nullable
    Object value(byte @Nullable [] bytes) {
        return bytes == null ? null : decode(spec.value(), bytes);
    }

    void put(long segment, byte[] key, byte @Nullable [] value, long timestamp, Headers headers) {
        tier.put(segment, key, value, timestamp, host.inFlight(), headers);
        afterWrite.run();
    }

    void emitLater(Step<Object, Change<Object>> downstream, boolean withOldValues) {
        listener = downstream;
        tier.emitLater(withOldValues);
    }

    /** Emits each key's last update, as if its record were in hand again, and says whether there was any. */
    boolean emit() {
        if (listener == null) {
            return false;
        }
        boolean any = false;
        for (Update update = tier.nextUpdate(); update != null; update = tier.nextUpdate()) {
            Stored now = update.now();
            host.inFlight().set(update.source(), update.offset(), now.timestamp(), update.headers());
            listener.accept(
                    key(now.key()),
                    new Change<>(value(now.value()), value(update.oldValue())),
                    now.timestamp(),
                    update.headers());
            any = true;
        }
        return any;
    }

    private byte @Nullable [] encode(Codec<Object> codec, Object data) {
        return codec.encode(spec.changelogTopic(), headersFor(codec), data);
    }

    private @Nullable Object decode(Codec<Object> codec, byte[] bytes) {
        try {
            return codec.decode(spec.changelogTopic(), headersFor(codec), bytes);
        } catch (RuntimeException e) {
            throw new StreamsException(
                    "%s could not read a %s of the store \"%s\" (%s), and threw %s. If that serde is the wrong one: %s"
                            .formatted(
                                    codec.deserializer().getClass().getName(),
                                    codec.usage().isKey() ? "key" : "value",
                                    spec.name(),
                                    codec.usage().origin(),
                                    e.getClass().getName(),
                                    codec.usage().remedy()),
                    e);
        }
    }

    /** Stores keep no headers, so a serde must neither find a record's there nor leave its own on one. */
    private static Headers headersFor(Codec<?> codec) {
        return codec.usesHeaders() ? new RecordHeaders() : InFlight.NO_HEADERS;
    }
}
