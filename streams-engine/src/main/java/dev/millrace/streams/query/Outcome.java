package dev.millrace.streams.query;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A success, or a failure if it has a reason. */
final class Outcome<R> implements QueryResult<R> {
    private final @Nullable R result;
    private final @Nullable FailureReason reason;
    private final String message;
    private final List<String> executionInfo = new ArrayList<>();
    private @Nullable Position position;

    Outcome(@Nullable R result, @Nullable FailureReason reason, String message) {
        this.result = result;
        this.reason = reason;
        this.message = message;
    }

    @Override
    public void addExecutionInfo(String line) {
        executionInfo.add(line);
    }

    @Override
    public void setPosition(Position reached) {
        position = reached;
    }

    @Override
    public boolean isSuccess() {
        return reason == null;
    }

    @Override
    public boolean isFailure() {
        return reason != null;
    }

    @Override
    public List<String> getExecutionInfo() {
        return executionInfo;
    }

    @Override
    public @Nullable Position getPosition() {
        return position;
    }

    @Override
    public FailureReason getFailureReason() {
        if (reason == null) {
            throw notFailed();
        }
        return reason;
    }

    @Override
    public String getFailureMessage() {
        if (reason == null) {
            throw notFailed();
        }
        return message;
    }

    @Override
    public @Nullable R getResult() {
        if (reason != null) {
            throw new IllegalArgumentException(
                    "The query failed with %s, so it has no result. %s".formatted(reason, message));
        }
        return result;
    }

    @Override
    public String toString() {
        String start = reason == null
                ? "SucceededQueryResult{result=" + result
                : "FailedQueryResult{failureReason=%s, failure='%s'".formatted(reason, message);
        return start + ", executionInfo=" + executionInfo + ", position=" + position + "}";
    }

    private static IllegalArgumentException notFailed() {
        return new IllegalArgumentException("The query did not fail. Ask isFailure() first.");
    }
}
