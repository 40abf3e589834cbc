package dev.millrace.spring.autoconfigure;

import dev.millrace.streams.errors.TopologyException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanCreationException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Explains a topology that was refused while a bean was building it. */
final class TopologyFailureAnalyzer extends AbstractFailureAnalyzer<TopologyException> {
    @Override
    protected @Nullable FailureAnalysis analyze(Throwable failure, TopologyException cause) {
        if (findCause(failure, BeanCreationException.class) == null) {
            return null;
        }
        String line = Arrays.stream(cause.getStackTrace())
                .filter(frame -> !frame.getClassName().startsWith("dev.millrace.streams.")
                        && !frame.getClassName().startsWith("java."))
                .findFirst()
                .map(frame -> " at " + frame)
                .orElse("");
        return new FailureAnalysis(cause.getMessage(), "Correct the topology" + line + ".", cause);
    }
}
