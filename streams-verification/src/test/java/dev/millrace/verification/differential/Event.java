package dev.millrace.verification.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;

/** One input record, and how far the wall clock moves before it. */
public record Event(String topic, String key, String value, long timestamp, int headerCount, long pauseMs) {
    /** Few enough to collide. Some are prefixes of others, and one sorts last only if bytes are unsigned. */
    public static final List<String> KEYS = List.of("", "a", "ab", "abc", "b", "\u00e9");

    /** Returns records for these topics: some null, some tied in time, some late, and a few far ahead. */
    public static List<Event> script(Trial trial, List<String> topics) {
        SplittableRandom random = new SplittableRandom(trial.seed());
        List<Event> events = new ArrayList<>();
        long newest = 0;
        for (int i = 0; i < trial.events(); i++) {
            int kind = random.nextInt(40);
            newest += kind == 0 ? random.nextInt(200) : kind < 20 ? random.nextInt(1, 6) : 0;
            long lateness = kind < 28 ? 0 : kind < 37 ? random.nextInt(15) : random.nextInt(80);
            events.add(new Event(
                    topics.get(random.nextInt(topics.size())),
                    random.nextInt(10) == 0 ? null : KEYS.get(random.nextInt(KEYS.size())),
                    random.nextInt(8) == 0 ? null : Integer.toString(random.nextInt(20)),
                    Math.max(0, newest - lateness),
                    random.nextInt(4),
                    random.nextInt(5) == 0 ? random.nextInt(250) : 0));
        }
        return events;
    }

    /** Returns new headers that tell this record from its neighbours. The third repeats a key, with a null value. */
    public Headers headers() {
        Headers headers = new RecordHeaders();
        for (int i = 0; i < headerCount; i++) {
            headers.add("h" + i % 2, i == 2 ? null : (value + "@" + timestamp).getBytes(UTF_8));
        }
        return headers;
    }
}
