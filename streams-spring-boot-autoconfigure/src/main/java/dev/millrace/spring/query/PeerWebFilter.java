package dev.millrace.spring.query;

import org.springframework.core.Ordered;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferLimitException;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Takes other instances' queries on WebFlux. They prove the secret, so it stands before Spring Security. */
public final class PeerWebFilter implements WebFilter, Ordered {
    private final PeerDesk desk;

    /** Hands the queries to this desk. */
    public PeerWebFilter(PeerDesk desk) {
        this.desk = desk;
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        ServerHttpRequest request = exchange.getRequest();
        if (!request.getPath().pathWithinApplication().value().equals(PeerDesk.PATH)) {
            return chain.filter(exchange);
        }
        return Mono.justOrEmpty(request.getHeaders().getFirst(PeerDesk.SIGNATURE))
                .filter(desk::admits)
                .flatMap(signature -> DataBufferUtils.join(request.getBody(), PeerDesk.MOST_REQUEST_BYTES)
                        .map(PeerWebFilter::bytesOf)
                        // A read may touch the disk.
                        .publishOn(Schedulers.boundedElastic())
                        .map(body -> desk.reply(signature, body)))
                .onErrorComplete(DataBufferLimitException.class)
                .defaultIfEmpty(PeerDesk.REFUSAL)
                .flatMap(reply -> send(reply, exchange.getResponse()));
    }

    private static byte[] bytesOf(DataBuffer buffer) {
        byte[] bytes = new byte[buffer.readableByteCount()];
        DataBufferUtils.release(buffer.read(bytes));
        return bytes;
    }

    private static Mono<Void> send(PeerDesk.Reply reply, ServerHttpResponse response) {
        response.setRawStatusCode(reply.status());
        response.getHeaders().set(PeerDesk.SIGNATURE, reply.signature());
        response.getHeaders().set(HttpHeaders.CONTENT_TYPE, PeerDesk.CONTENT_TYPE);
        response.getHeaders().setContentLength(reply.body().length);
        return response.writeWith(Mono.just(response.bufferFactory().wrap(reply.body())));
    }
}
