package dev.millrace.streams.internal.group;

/**
 * What a process has of one task's state.
 *
 * @param position the sum of the changelog offsets that it reflects
 */
public record Copy(Kind kind, long position) {
    /** The claim carries the initial. */
    public enum Kind {
        /** Nobody has it open. */
        ON_DISK,
        /** A standby or a warm-up that is behind its changelogs. */
        FOLLOWING,
        /** One that is within {@code acceptable.recovery.lag} of them. */
        CAUGHT_UP,
        /** The task runs, or restores in order to. */
        ACTIVE
    }

    boolean isFollowing() {
        return kind == Kind.FOLLOWING || kind == Kind.CAUGHT_UP;
    }
}
