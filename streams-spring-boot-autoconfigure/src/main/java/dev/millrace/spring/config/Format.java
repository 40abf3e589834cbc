package dev.millrace.spring.config;

import dev.millrace.streams.StreamsConfig;
import java.net.URI;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.convert.ConversionException;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.util.StringUtils;
import org.springframework.util.unit.DataSize;

/** The kinds of value that a {@link Key} takes. */
enum Format {
    TEXT("some text"),
    BOOLEAN("true or false"),
    THREADS("a whole number from 1 up, or auto for one thread a core"),
    COUNT("a whole number from 0 up"),
    PORT("a port from 1 to 65535, or 0 for a free one"),
    HOST("a host name or an IP address, with no scheme and no port"),
    GUARANTEE("exactly-once or at-least-once"),
    POLICY("retry, dead-letter or stop"),
    MILLIS("a duration such as 500ms or 30s"),
    BYTES("a size such as 512MB or 2GB");

    final String expected;

    Format(String expected) {
        this.expected = expected;
    }

    /** The value as the engine takes it, or null if the text is not one. */
    @Nullable
    Object parse(String text) {
        String compact = StringUtils.trimAllWhitespace(text).toUpperCase(Locale.ROOT);
        try {
            return switch (this) {
                case TEXT -> text;
                case BOOLEAN ->
                    Objects.requireNonNull(
                            DefaultConversionService.getSharedInstance().convert(text, Boolean.class));
                case THREADS ->
                    compact.equals("AUTO")
                            ? Runtime.getRuntime().availableProcessors()
                            : (int) within(Long.parseLong(text), 1, Integer.MAX_VALUE);
                case COUNT -> (int) within(Long.parseLong(text), 0, Integer.MAX_VALUE);
                case PORT -> (int) within(Long.parseLong(text), 0, 65_535);
                case HOST ->
                    URI.create("//" + (text.contains(":") && !text.startsWith("[") ? "[" + text + "]" : text) + ":1")
                                            .getPort()
                                    == 1
                            ? text
                            : null;
                case GUARANTEE -> guarantee(text);
                case POLICY ->
                    Stream.of(StreamsConfig.ERRORS_RETRY, StreamsConfig.ERRORS_DEAD_LETTER, StreamsConfig.ERRORS_STOP)
                            .filter(policy -> Spelling.bare(policy).equals(Spelling.bare(text)))
                            .findFirst()
                            .orElse(null);
                case MILLIS -> within(DurationStyle.detectAndParse(compact).toMillis(), 0, Long.MAX_VALUE);
                case BYTES -> within(DataSize.parse(compact).toBytes(), 1, Long.MAX_VALUE);
            };
        } catch (IllegalArgumentException | ArithmeticException | ConversionException e) {
            return null;
        }
    }

    private static @Nullable String guarantee(String text) {
        return switch (Spelling.bare(text)) {
            case "exactlyonce", "exactlyoncev2" -> StreamsConfig.EXACTLY_ONCE_V2;
            case "atleastonce" -> StreamsConfig.AT_LEAST_ONCE;
            default -> null;
        };
    }

    private static long within(long value, long min, long max) {
        if (value < min || value > max) {
            throw new IllegalArgumentException("Out of range");
        }
        return value;
    }
}
