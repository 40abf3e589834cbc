package dev.millrace.spring.autoconfigure;

import dev.millrace.spring.StreamsSetupException;
import dev.millrace.spring.StreamsSetupException.Problem;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Shows each problem and its remedy under the same number, in place of a stack trace. */
final class SetupFailureAnalyzer extends AbstractFailureAnalyzer<StreamsSetupException> {
    @Override
    protected FailureAnalysis analyze(Throwable failure, StreamsSetupException cause) {
        return new FailureAnalysis(
                list(cause.problems(), Problem::finding), list(cause.problems(), Problem::remedy), cause);
    }

    private static String list(List<Problem> problems, Function<Problem, String> part) {
        return IntStream.range(0, problems.size())
                .mapToObj(i -> (problems.size() == 1 ? "" : (i + 1) + ". ") + part.apply(problems.get(i)))
                .collect(Collectors.joining(System.lineSeparator()));
    }
}
