package dev.millrace.streams;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How an application closes. By default it waits as long as that takes. */
public class CloseOptions {
    private Duration timeout = Duration.ofMillis(Long.MAX_VALUE);
    private GroupMembershipOperation operation = GroupMembershipOperation.DEFAULT;

    /** What becomes of the instance's place in its consumer group. */
    public enum GroupMembershipOperation {
        /** Leaves, unless {@code group.instance.id} is set. */
        DEFAULT,
        /** Leaves, so that others take the tasks at once. */
        LEAVE_GROUP,
        /** Stays until the session times out. */
        REMAIN_IN_GROUP
    }

    private CloseOptions() {}

    /** Options that wait at most this long. */
    public static CloseOptions timeout(@Nullable Duration timeout) {
        return new CloseOptions().withTimeout(timeout);
    }

    /** How long to wait. */
    public Duration timeout() {
        return timeout;
    }

    /** Options that treat the group in this way. */
    public static CloseOptions groupMembershipOperation(GroupMembershipOperation operation) {
        return new CloseOptions().withGroupMembershipOperation(operation);
    }

    /** How the group is treated. */
    public GroupMembershipOperation groupMembershipOperation() {
        return operation;
    }

    /** Sets how long to wait; null for no limit. */
    public CloseOptions withTimeout(@Nullable Duration timeout) {
        this.timeout = requireNonNullElse(timeout, Duration.ofMillis(Long.MAX_VALUE));
        return this;
    }

    /** Sets how the group is treated. */
    public CloseOptions withGroupMembershipOperation(GroupMembershipOperation operation) {
        this.operation = requireNonNull(operation, "operation");
        return this;
    }
}
