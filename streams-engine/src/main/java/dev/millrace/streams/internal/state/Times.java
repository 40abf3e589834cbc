package dev.millrace.streams.internal.state;


/** Arithmetic on times that stops at the ends of a long. */
final class Times {
    private Times() {}

    static long plus(long time, long length) {
        long sum = time + length;
        return length > 0 && sum < time ? Long.MAX_VALUE : sum;
    }
}
