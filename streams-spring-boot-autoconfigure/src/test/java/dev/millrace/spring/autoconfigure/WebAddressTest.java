package dev.millrace.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.mock.env.MockEnvironment;

class WebAddressTest {
    @Test
    void aNameThatResolvesToLoopbackYieldsToAnInterface() throws UnknownHostException {
        InetAddress loopback = InetAddress.getByName("127.0.1.1");
        InetAddress named = InetAddress.getByName("192.0.2.1");
        InetAddress routed = InetAddress.getByName("192.0.2.2");
        List<InetAddress> ofInterfaces =
                List.of(loopback, InetAddress.getByName("fe80::1"), InetAddress.getByName("2001:db8::1"), routed);

        assertThat(WebAddress.reachable(List.of(named), ofInterfaces)).isEqualTo(named);
        assertThat(WebAddress.reachable(List.of(loopback), ofInterfaces)).isEqualTo(routed);
        assertThat(WebAddress.reachable(List.of(), List.of()).isLoopbackAddress())
                .isTrue();
    }

    @Test
    void thePortIsTheWebServersAndTheHostMayBeGiven() {
        MockEnvironment environment = new MockEnvironment().withProperty("server.address", "::1");
        assertThat(WebAddress.of(environment, "shop-0.shop")).isEmpty();

        environment.setProperty("local.server.port", "8080");
        assertThat(WebAddress.of(environment, "shop-0.shop")).contains("shop-0.shop:8080");
        assertThat(WebAddress.of(environment, null)).contains("[0:0:0:0:0:0:0:1]:8080");
    }
}
