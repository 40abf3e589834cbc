package dev.millrace.streams.internal.state;

import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one operator's reads, and spares the serde where the bytes are those of the read before. That is common: a
 * key's overlapping windows are equal until a record falls into only some of them. The value is shared only if nothing
 * can change it, so it is as good as a copy, and it has always come out of the serde.
 */
final class Decoder {
    private static final int LONGEST = 4 << 10;

    private static final Set<Class<?>> IMMUTABLE = Set.of(
            String.class,
            Boolean.class,
            Character.class,
            Byte.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            UUID.class,
            Instant.class,
            Duration.class,
            LocalDate.class,
            LocalTime.class,
            LocalDateTime.class,
            OffsetDateTime.class,
            ZonedDateTime.class);

    private final Coding coding;

    /** Off where decoding is as cheap as comparing, and once a value has been mutable. */
    private boolean shares;

    private @Nullable Class<?> checked;
    private byte @Nullable [] lastBytes;
    private @Nullable Object lastValue;

    Decoder(Contents contents) {
        this.coding = contents.coding;
        this.shares = !contents.spec.value().isOfImmutableType();
    }

    @Nullable
    Object value(byte @Nullable [] held) {
        if (!shares || held == null || held.length > LONGEST) {
            return coding.value(held);
        }
        if (Arrays.equals(held, lastBytes)) {
            return lastValue;
        }
        // A deserializer may overwrite its input.
        Object value = coding.value(held.clone());
        if (value != null && value.getClass() != checked) {
            checked = value.getClass();
            shares = isImmutable(checked, new HashSet<>());
        }
        lastBytes = shares ? held : null;
        lastValue = shares ? value : null;
        return value;
    }

    private static boolean isImmutable(Class<?> type, Set<Class<?>> seen) {
        if (type.isRecord()) {
            return !seen.add(type)
                    || Arrays.stream(type.getRecordComponents())
                            .map(RecordComponent::getType)
                            .allMatch(component -> isImmutable(component, seen));
        }
        return type.isPrimitive() || type.isEnum() || IMMUTABLE.contains(type);
    }
}
