package dev.millrace.spring.autoconfigure;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** Works out where other instances reach this one's web server. */
final class WebAddress {
    private WebAddress() {}

    /** Empty until the web server has its port, and without one. */
    static Optional<String> of(Environment environment, @Nullable String givenHost) {
        return Optional.ofNullable(environment.getProperty("local.server.port")).map(port -> {
            String host = givenHost != null
                    ? givenHost
                    : find(environment).getHostAddress().replaceFirst("%.*", "");
            return (host.contains(":") && !host.startsWith("[") ? "[%s]:%s" : "%s:%s").formatted(host, port);
        });
    }

    /** Many systems resolve their own name to loopback, which no other machine could call. */
    static InetAddress reachable(List<InetAddress> named, List<InetAddress> ofInterfaces) {
        return Stream.concat(
                        named.stream(),
                        ofInterfaces.stream()
                                .sorted(Comparator.comparing(address -> !(address instanceof Inet4Address))))
                .filter(address -> !address.isLoopbackAddress() && !address.isLinkLocalAddress())
                .findFirst()
                .orElseGet(InetAddress::getLoopbackAddress);
    }

    private static InetAddress find(Environment environment) {
        InetAddress bound = Binder.get(environment)
                .bind("server.address", InetAddress.class)
                .orElse(null);
        return bound != null && !bound.isAnyLocalAddress() ? bound : reachable(named(), ofInterfaces());
    }

    private static List<InetAddress> named() {
        try {
            return List.of(InetAddress.getLocalHost());
        } catch (UnknownHostException e) {
            return List.of();
        }
    }

    private static List<InetAddress> ofInterfaces() {
        List<InetAddress> addresses = new ArrayList<>();
        try {
            for (NetworkInterface candidate : NetworkInterface.networkInterfaces()
                    .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
                    .toList()) {
                if (candidate.isUp()) {
                    candidate.inetAddresses().forEach(addresses::add);
                }
            }
            return addresses;
        } catch (SocketException e) {
            return addresses;
        }
    }
}
