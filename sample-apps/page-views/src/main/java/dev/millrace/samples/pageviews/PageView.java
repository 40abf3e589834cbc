package dev.millrace.samples.pageviews;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One request for a page. Its key is the visitor. A client need not say what it is. */
public record PageView(String page, @Nullable String userAgent) {
    boolean isBot() {
        return userAgent != null && userAgent.toLowerCase(Locale.ROOT).contains("bot");
    }
}
