package dev.millrace.benchmarks.pass;

import org.apache.kafka.common.utils.Utils;

/** A stand-in for a remote service, which blocks its caller and then answers with what it was asked. */
public final class SlowCall {
    public static final int MILLIS = 20;
    public static final int IN_FLIGHT = 1_000;

    private SlowCall() {}

    public static String echo(String request) {
        Utils.sleep(MILLIS);
        return request;
    }
}
