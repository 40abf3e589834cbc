package dev.millrace.verification.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;

/**
 * A string serde that writes its own mark and the topic that it was given before the text. The bytes thus show which
 * serde an engine chose, and text that another serde wrote is read with that one's mark still on it.
 */
public final class Marked implements Serde<String> {
    private String mark;

    /** For the default serdes, which learn their mark when they are configured. */
    public Marked() {
        this("unconfigured");
    }

    public Marked(String mark) {
        this.mark = mark;
    }

    @Override
    public void configure(Map<String, ?> settings, boolean isKey) {
        mark = isKey ? "default-key" : "default-value";
    }

    /** It takes any object, so that a fallback to the default serde shows in the bytes and does not end the run. */
    @Override
    @SuppressWarnings("unchecked")
    public Serializer<String> serializer() {
        Serializer<Object> any =
                (topic, data) -> data == null ? null : (mark + "@" + topic + ":" + data).getBytes(UTF_8);
        return (Serializer<String>) (Serializer<?>) any;
    }

    @Override
    public Deserializer<String> deserializer() {
        return (topic, bytes) -> {
            String text = bytes == null ? null : new String(bytes, UTF_8);
            return text != null && text.startsWith(mark + "@") ? text.substring(text.indexOf(':') + 1) : text;
        };
    }
}
