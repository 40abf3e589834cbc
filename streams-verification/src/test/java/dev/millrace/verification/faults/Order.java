package dev.millrace.verification.faults;

/**
 * One record of the long runs' input.
 *
 * @param inTotal how many orders the customer had before
 * @param inWindow how many of those are in this one's window
 */
record Order(int id, int customer, long timestamp, int inTotal, int inWindow) {
    static String regionOf(int customer) {
        return "r" + customer % 7;
    }

    String value() {
        return id + " c" + customer + " " + inTotal + " " + inWindow;
    }

    String payment() {
        return "$" + id % 997;
    }

    long windowStart() {
        return timestamp - timestamp % Shop.WINDOW_MS;
    }
}
