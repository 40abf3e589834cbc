package dev.millrace.spring;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Stops start-up because the settings or the topologies cannot work. It carries every problem that was found. */
public class StreamsSetupException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient List<Problem> problems;

    /** What is wrong, and what to change. */
    public record Problem(String finding, String remedy) {}

    /** Reports one problem. */
    public StreamsSetupException(String finding, String remedy) {
        this(List.of(new Problem(finding, remedy)), null);
    }

    /** Reports several, or one with a cause. */
    public StreamsSetupException(List<Problem> problems, @Nullable Throwable cause) {
        super(
                problems.stream()
                        .map(problem -> problem.finding() + " " + problem.remedy())
                        .collect(Collectors.joining("\n")),
                cause);
        this.problems = List.copyOf(problems);
    }

    /** The problems, in the order in which they were found. */
    public List<Problem> problems() {
        return problems;
    }
}
