package dev.millrace.verification.differential;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.utils.Bytes;

/** What was seen of a run: for each subject, such as a topic or a store, lines in order, with the event that gave each. */
public final class Transcript {
    private static final int CONTEXT = 4;

    private final Map<String, List<Line>> subjects = new LinkedHashMap<>();
    private final List<Event> events = new ArrayList<>();
    private RuntimeException failure;

    private record Line(int event, String text) {
        @Override
        public String toString() {
            return "#" + event + " " + text;
        }
    }

    private record Difference(String subject, int index, int event) {}

    public void begin(Event event) {
        events.add(event);
    }

    public void add(String subject, Object line) {
        subjects.computeIfAbsent(subject, absent -> new ArrayList<>())
                .add(new Line(events.size(), String.valueOf(line)));
    }

    /** Notes what ended the run. Only its type is compared, since each engine has its own words. */
    public void fail(RuntimeException cause) {
        failure = cause;
        add("failure", cause.getClass().getSimpleName());
    }

    public static String show(byte[] bytes) {
        return bytes == null ? "null" : "'" + Bytes.wrap(bytes) + "'";
    }

    public static String show(Headers headers) {
        return StreamSupport.stream(headers.spliterator(), false)
                .map(header -> header.key() + "=" + show(header.value()))
                .toList()
                .toString();
    }

    RuntimeException failure() {
        return failure;
    }

    boolean hasOutput() {
        return subjects.keySet().stream().anyMatch(subject -> subject.startsWith("topic out"));
    }

    /** Describes the earliest difference from the oracle's transcript. */
    Optional<String> differenceFrom(Transcript oracle) {
        return Stream.concat(oracle.subjects.keySet().stream(), subjects.keySet().stream())
                .distinct()
                .flatMap(subject -> differenceIn(subject, oracle).stream())
                .min(Comparator.comparingInt(Difference::event)
                        .thenComparing(difference -> !difference.subject().equals("failure")))
                .map(difference -> "%s differs at event #%d%s%nKafka Streams:%s%nMillrace:%s%n%s"
                        .formatted(
                                difference.subject(),
                                difference.event(),
                                indent(oracle.events.subList(
                                        Math.max(0, difference.event() - CONTEXT),
                                        Math.min(difference.event(), oracle.events.size()))),
                                oracle.around(difference),
                                around(difference),
                                String.join(
                                        "\n",
                                        oracle.lines("describe").stream()
                                                .map(Line::text)
                                                .toList())));
    }

    private Optional<Difference> differenceIn(String subject, Transcript oracle) {
        List<Line> ours = lines(subject);
        List<Line> theirs = oracle.lines(subject);
        return IntStream.range(0, Math.max(ours.size(), theirs.size()))
                .filter(i ->
                        i >= ours.size() || i >= theirs.size() || !ours.get(i).equals(theirs.get(i)))
                .mapToObj(i -> new Difference(subject, i, Math.min(eventAt(ours, i), eventAt(theirs, i))))
                .findFirst();
    }

    private static int eventAt(List<Line> lines, int index) {
        return index < lines.size() ? lines.get(index).event() : Integer.MAX_VALUE;
    }

    private List<Line> lines(String subject) {
        return subjects.getOrDefault(subject, List.of());
    }

    private String around(Difference difference) {
        List<Line> lines = lines(difference.subject());
        int at = difference.index();
        return indent(lines.subList(Math.max(0, at - 1), at))
                + "\n  > " + (at < lines.size() ? lines.get(at) : "(nothing)")
                + indent(lines.stream().skip(at + 1L).limit(1).toList());
    }

    private static String indent(List<?> lines) {
        return String.join("", lines.stream().map(line -> "\n    " + line).toList());
    }
}
