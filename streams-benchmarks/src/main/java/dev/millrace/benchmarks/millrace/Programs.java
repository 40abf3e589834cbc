package dev.millrace.benchmarks.millrace;

import dev.millrace.benchmarks.pass.Additions;
import dev.millrace.benchmarks.pass.Job;
import dev.millrace.benchmarks.pass.Progress;
import dev.millrace.benchmarks.pass.Usage;
import dev.millrace.streams.Topology;

/** Finds a job's topology. */
final class Programs {
    private Programs() {}

    static Topology topology(Job job, Progress progress) {
        Rows rows = new Rows(job, progress);
        Operators operators = new Operators(job, progress);
        Processors processors = new Processors(job, progress);
        return switch (job.program()) {
            case FILTER -> rows.build(rows::filter);
            case COUNT, DRIVEN_COUNT -> rows.build(rows::count);
            case TUMBLING -> rows.build(rows::tumbling);
            case REKEY -> rows.build(rows::rekey);
            case HOPPING_JSON -> rows.build(() -> rows.hopping(Amounts.store()));
            case HOPPING_LIVE -> rows.build(() -> rows.hopping(Additions.withLiveValues(Amounts.store())));
            case THREE_STORES -> rows.build(rows::threeStores);
            case TABLE_JOIN -> rows.build(rows::tableJoin);
            case SESSION -> rows.build(rows::session);
            case STREAM_JOIN -> rows.build(rows::streamJoin);
            case FOREIGN_KEY -> rows.build(rows::foreignKey);
            case MINUTE_COUNT -> rows.build(rows::minuteCount);
            case MAP_VALUES -> rows.build(rows::mapValues);
            case QUERIED_COUNT, PACED_QUERIED_COUNT -> rows.build(rows::queriedCount);
            case EXPIRING_COUNT -> rows.build(() -> rows.expiringCount(() -> {}));
            case WATCHED_EXPIRING_COUNT -> rows.build(() -> rows.expiringCount(new Usage(job, progress)::count));
            case SLOW_CALLS -> rows.build(rows::slowCalls);
            case LATEST -> operators.build(operators::latest);
            case LATE_COUNT -> operators.build(operators::lateCount);
            case HOPPING_BY_KEY -> operators.build(operators::hoppingByKey);
            case SLIDING -> operators.build(operators::sliding);
            case OUTER_JOIN -> operators.build(operators::outerJoin);
            case TABLE_TABLE_JOIN -> operators.build(operators::tableTableJoin);
            case TABLE_GROUP_BY -> operators.build(operators::tableGroupBy);
            case UNCACHED_COUNT -> operators.build(operators::uncachedCount);
            case SUPPRESS -> operators.build(operators::suppress);
            case GLOBAL_JOIN -> operators.build(operators::globalJoin);
            case DEDUPE -> processors.build(processors::dedupe);
            case RANGE_SCAN -> processors.build(processors::rangeScan);
            case PREFIX_SCAN -> processors.build(processors::prefixScan);
            case PUNCTUATOR -> processors.build(processors::punctuator);
            case VERSIONED -> processors.build(processors::versioned);
        };
    }
}
