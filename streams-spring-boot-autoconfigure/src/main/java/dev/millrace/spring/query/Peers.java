package dev.millrace.spring.query;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.util.StringUtils;

/** Calls the other instances' web servers, which it takes to be set up like this one's. Thread-safe. */
public final class Peers implements AutoCloseable {
    /** However little is left of a read's wait, a call gets this long. */
    private static final Duration SHORTEST_CALL = Duration.ofSeconds(1);

    private final String path;
    private final @Nullable PeerTrust trust;
    private volatile @Nullable HttpClient client;

    private record Call(String host, Store store, String signature, CompletableFuture<HttpResponse<byte[]>> response) {}

    /** Calls under this context path, and over TLS if it is given the web server's keys. */
    public Peers(String contextPath, @Nullable SslBundle tls) {
        String trimmed =
                StringUtils.trimTrailingCharacter(StringUtils.trimLeadingCharacter(contextPath.strip(), '/'), '/');
        this.path = (trimmed.isEmpty() ? "" : "/" + trimmed) + PeerDesk.PATH;
        this.trust = tls == null ? null : new PeerTrust(tls);
    }

    /** Takes renewed keys, for the calls that begin from now on. */
    public synchronized void renew(SslBundle tls) {
        requireNonNull(trust).renew(tls);
        client = null;
    }

    /** Before Java 21 a client has no {@code close}, and its thread ends once it is collected. */
    @Override
    public synchronized void close() {
        if (client instanceof AutoCloseable closeable) {
            Utils.closeQuietly(closeable, "the client for queries");
        }
        client = null;
    }

    /** Asks the hosts side by side. One that fails gives an answer of no partitions. */
    List<Answer> ask(Map<String, Wire.Request> requests, Duration timeLeft) {
        long deadline =
                System.nanoTime() + TimeUnit.NANOSECONDS.convert(Collections.max(List.of(timeLeft, SHORTEST_CALL)));
        List<Call> calls = new ArrayList<>();
        List<Answer> answers = new ArrayList<>();
        try {
            requests.forEach((host, request) -> calls.add(start(host, request)));
            calls.forEach(call -> answers.add(await(call, deadline)));
            return answers;
        } finally {
            calls.stream()
                    .map(Call::response)
                    .filter(response -> !response.isDone())
                    .forEach(response -> response.cancel(true));
        }
    }

    private Call start(String host, Wire.Request request) {
        byte[] body = Wire.write(request);
        String signature = Wire.signature(secretOf(request.store()), "", body);
        CompletableFuture<HttpResponse<byte[]>> response;
        try {
            response = client().sendAsync(
                            HttpRequest.newBuilder(URI.create((trust == null ? "http://" : "https://") + host + path))
                                    .header(PeerDesk.SIGNATURE, signature)
                                    .header("Content-Type", PeerDesk.CONTENT_TYPE)
                                    .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                                    .build(),
                            HttpResponse.BodyHandlers.ofByteArray());
        } catch (IllegalArgumentException noValidHost) {
            response = CompletableFuture.failedFuture(noValidHost);
        }
        return new Call(host, request.store(), signature, response);
    }

    private static Answer await(Call call, long deadline) {
        String trouble;
        try {
            HttpResponse<byte[]> response = call.response.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            String signature = response.headers().firstValue(PeerDesk.SIGNATURE).orElse(null);
            if (response.statusCode() == 200
                    && Wire.isSigned(signature, secretOf(call.store), call.signature, response.body())) {
                Answer answer = Wire.readAnswer(response.body(), call.store);
                return answer.trouble() == null
                        ? answer
                        : new Answer(answer.rows(), answer.partitions(), blame(call, answer.trouble()));
            }
            trouble = response.statusCode() == PeerDesk.REFUSAL.status()
                    ? "It refused the call. Give every instance the same streams.queries.secret."
                    : "It answered HTTP %d, not as an instance does. Give every instance the same context path and TLS settings."
                            .formatted(response.statusCode());
        } catch (ExecutionException e) {
            trouble = e.getCause() instanceof SSLException
                    ? "TLS failed (%s). Give the instances one certificate, or trusted ones that name streams.queries.host."
                            .formatted(e.getCause().getMessage())
                    : "The call failed (%s).".formatted(e.getCause());
        } catch (IOException e) {
            trouble = "Its answer is malformed.";
        } catch (TimeoutException e) {
            trouble = "It did not answer in time.";
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            trouble = "The read was interrupted.";
        }
        return Answer.none(blame(call, trouble));
    }

    private static String blame(Call call, String trouble) {
        return "The instance %s could not be asked for the store \"%s\". %s"
                .formatted(call.host, call.store.name(), trouble);
    }

    private static String secretOf(Store store) {
        return requireNonNull(store.topology().options().queries().secret());
    }

    /** A service that never calls pays for no client. */
    private HttpClient client() {
        HttpClient made = client;
        return made != null ? made : firstClient();
    }

    private synchronized HttpClient firstClient() {
        HttpClient made = client;
        if (made == null) {
            HttpClient.Builder builder = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .proxy(HttpClient.Builder.NO_PROXY)
                    .connectTimeout(SHORTEST_CALL.multipliedBy(5));
            made = (trust == null ? builder : builder.sslContext(trust.newContext())).build();
            client = made;
        }
        return made;
    }
}
