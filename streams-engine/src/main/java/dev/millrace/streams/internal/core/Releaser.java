package dev.millrace.streams.internal.core;

/** Sees to it that a failure over something that was held back is blamed on that, and not on the record in hand. */
@FunctionalInterface
public interface Releaser {
    /**
     * Runs the action, unless the error policy has given the thing up. The caller must have forgotten it already, and must
     * call all user code, serdes too, from the action.
     */
    void release(Released what, Runnable handOn);
}
