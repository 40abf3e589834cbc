package dev.millrace.streams.query;

import static java.util.Objects.requireNonNull;

import org.apache.kafka.common.IsolationLevel;

/** What a store is told about how to run a query. */
public class QueryConfig {
    private final boolean collectExecutionInfo;
    private final IsolationLevel isolationLevel;

    /** For a query that may see writes that are not yet committed. */
    public QueryConfig(boolean collectExecutionInfo) {
        this(collectExecutionInfo, IsolationLevel.READ_UNCOMMITTED);
    }

    /** For a query at this level. */
    public QueryConfig(boolean collectExecutionInfo, IsolationLevel isolationLevel) {
        this.collectExecutionInfo = collectExecutionInfo;
        this.isolationLevel = requireNonNull(isolationLevel, "isolationLevel");
    }

    /** Whether the result should say how it came about. */
    public boolean isCollectExecutionInfo() {
        return collectExecutionInfo;
    }

    /** Whether writes that are not yet committed may show. */
    public IsolationLevel getIsolationLevel() {
        return isolationLevel;
    }
}
