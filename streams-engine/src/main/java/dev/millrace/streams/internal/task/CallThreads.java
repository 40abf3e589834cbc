package dev.millrace.streams.internal.task;

/** The threads and the clock of one task's concurrent calls. The simulator has its own, which its seed decides. */
public interface CallThreads {
    /** Threads of the JVM, of which none exists until the first call. */
    static CallThreads real() {
        return new RealCallThreads();
    }

    /** Runs the work on a thread that has nothing else to do. */
    void start(Runnable work);

    long nanoTime();

    /** Lets the task's thread wait for a moment, or until it is woken. */
    void pause();

    /** Says that a call has ended. Any thread may call it. */
    void wake();

    /** Waits a while for the threads to end, and says whether they have. */
    boolean close();
}
