package dev.millrace.spring.config;

import dev.millrace.streams.StreamsConfig;
import java.util.Collection;
import java.util.regex.Pattern;
import org.springframework.util.StringUtils;

/** Decides which settings may be shown. Only what is known to be harmless is, as a plug-in's key may hold anything. */
public final class Secrets {
    /** What stands in place of a secret. */
    public static final String MASK = "******";

    private static final Pattern SECRET_NAME =
            Pattern.compile("password|secret|token|credential|jaas|userinfo|keystorekey|privatekey|apikey|accesskey");
    private static final Pattern URL_WITH_CREDENTIALS = Pattern.compile("://.*[@?]");

    private Secrets() {}

    /** The value of an engine's or a client's setting as text, or the mask. */
    public static String shown(String key, Object value) {
        String text = value instanceof Class<?> type
                ? type.getName()
                : value instanceof Collection<?> items
                        ? StringUtils.collectionToCommaDelimitedString(items)
                        : value.toString();
        boolean isKnown = KafkaKeys.spelt(key).isPresent() || key.startsWith(StreamsConfig.TOPIC_PREFIX);
        return isKnown && !looksSecret(key, text) ? text : MASK;
    }

    /** Whether a name or its value suggests a secret, under any prefix and in any spelling. */
    public static boolean looksSecret(String name, String value) {
        return SECRET_NAME.matcher(Spelling.bare(name)).find()
                || URL_WITH_CREDENTIALS.matcher(value).find();
    }
}
