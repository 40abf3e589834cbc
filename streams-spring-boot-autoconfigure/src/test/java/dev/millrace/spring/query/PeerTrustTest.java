package dev.millrace.spring.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.millrace.spring.Keys;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.KeyStore;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslStoreBundle;

class PeerTrustTest {
    private static final String PASSWORD = "changeit";

    @Test
    void aServerNeedsOurOwnCertificateOrATrustedOneThatNamesIt(@TempDir Path keys) throws Exception {
        KeyStore unnamed = make(keys.resolve("unnamed.p12"), "dns:shop.invalid");
        KeyStore named = make(keys.resolve("named.p12"), "ip:127.0.0.1");

        call(new PeerTrust(bundle(unnamed, null)), unnamed);
        call(new PeerTrust(bundle(unnamed, named)), named);
        assertThatThrownBy(() -> call(new PeerTrust(bundle(unnamed, null)), named))
                .as("a stranger")
                .isInstanceOf(SSLException.class);
        assertThatThrownBy(() -> call(new PeerTrust(bundle(named, unnamed)), unnamed))
                .as("trusted, for another name")
                .isInstanceOf(SSLException.class);

        PeerTrust renewed = new PeerTrust(bundle(unnamed, null));
        renewed.renew(bundle(named, null));
        call(renewed, named);
        call(renewed, unnamed);
    }

    private static KeyStore make(Path file, String name) throws Exception {
        return KeyStore.getInstance(Keys.make(file, name, PASSWORD).toFile(), PASSWORD.toCharArray());
    }

    private static SslBundle bundle(KeyStore own, KeyStore trusted) {
        return SslBundle.of(SslStoreBundle.of(own, PASSWORD, trusted));
    }

    private static void call(PeerTrust trust, KeyStore serversKey) throws Exception {
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(
                new HttpsConfigurator(bundle(serversKey, null).createSslContext()));
        server.createContext("/", exchange -> exchange.sendResponseHeaders(204, -1));
        server.start();
        try {
            HttpRequest request = HttpRequest.newBuilder(URI.create(
                            "https://127.0.0.1:" + server.getAddress().getPort()))
                    .build();
            assertThat(HttpClient.newBuilder()
                            .sslContext(trust.newContext())
                            .build()
                            .send(request, HttpResponse.BodyHandlers.discarding())
                            .statusCode())
                    .isEqualTo(204);
        } finally {
            server.stop(0);
        }
    }
}
