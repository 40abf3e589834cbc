package dev.millrace.broker;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/** The only interface on which the broker and its controller listen. */
final class Loopback {
    private static final String HOST = "127.0.0.1";

    record Ports(int broker, int controller) {}

    private Loopback() {}

    static String address(int port) {
        return HOST + ":" + port;
    }

    /** Finds two distinct free ports. They must be known beforehand, as the node's settings name both. */
    @SuppressWarnings("AddressSelection") // HOST is a literal address.
    static Ports ports(int brokerPort) {
        try (ServerSocket broker = new ServerSocket();
                ServerSocket controller = new ServerSocket()) {
            broker.bind(new InetSocketAddress(HOST, brokerPort));
            controller.bind(new InetSocketAddress(HOST, 0));
            return new Ports(broker.getLocalPort(), controller.getLocalPort());
        } catch (IOException e) {
            throw new IllegalStateException(
                    "The dev broker cannot listen on " + address(brokerPort) + ": " + e.getMessage()
                            + ". Stop what uses that port, or choose another.",
                    e);
        }
    }
}
