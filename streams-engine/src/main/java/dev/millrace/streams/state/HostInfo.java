package dev.millrace.streams.state;

import java.util.Objects;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** The address that an instance gives in {@code application.server}. */
public class HostInfo {
    private final String host;
    private final int port;

    /** Names an address. */
    public HostInfo(String host, int port) {
        this.host = host;
        this.port = port;
    }

    /**
     * Reads {@code host:port}; null for a null or blank text.
     *
     * @throws ConfigException if it has another form
     */
    public static @Nullable HostInfo buildFromEndpoint(@Nullable String endPoint) {
        if (endPoint == null || endPoint.isBlank()) {
            return null;
        }
        try {
            String host = Utils.getHost(endPoint);
            Integer port = Utils.getPort(endPoint);
            if (host != null && port != null) {
                return new HostInfo(host, port);
            }
        } catch (NumberFormatException e) {
            throw new ConfigException("The port of \"%s\" is too large. Give one up to 65535.".formatted(endPoint));
        }
        throw new ConfigException("\"%s\" is no address. Write it as host:port.".formatted(endPoint));
    }

    /** Stands for an instance that is not known. */
    public static HostInfo unavailable() {
        return new HostInfo("unavailable", -1);
    }

    /** The host's name or address. */
    public String host() {
        return host;
    }

    /** The port. */
    public int port() {
        return port;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof HostInfo that && port == that.port && host.equals(that.host);
    }

    @Override
    public int hashCode() {
        return Objects.hash(host, port);
    }

    @Override
    public String toString() {
        return "HostInfo{host='" + host + "', port=" + port + "}";
    }
}
