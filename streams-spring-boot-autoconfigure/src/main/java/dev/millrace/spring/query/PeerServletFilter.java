package dev.millrace.spring.query;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.function.Supplier;
import org.springframework.core.Ordered;

/** Takes other instances' queries on a servlet stack. They prove the secret, so it stands before Spring Security. */
public final class PeerServletFilter implements Filter, Ordered {
    private final Supplier<PeerDesk> desk;

    /** Hands the queries to this desk. */
    public PeerServletFilter(Supplier<PeerDesk> desk) {
        this.desk = desk;
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void doFilter(ServletRequest in, ServletResponse out, FilterChain chain)
            throws IOException, ServletException {
        if (!(in instanceof HttpServletRequest request
                && out instanceof HttpServletResponse response
                && (request.getContextPath() + PeerDesk.PATH).equals(request.getRequestURI()))) {
            chain.doFilter(in, out);
            return;
        }
        String signature = request.getHeader(PeerDesk.SIGNATURE);
        PeerDesk.Reply reply = desk.get().admits(signature)
                ? desk.get().reply(signature, request.getInputStream().readNBytes(PeerDesk.MOST_REQUEST_BYTES))
                : PeerDesk.REFUSAL;
        response.setStatus(reply.status());
        response.setHeader(PeerDesk.SIGNATURE, reply.signature());
        response.setContentType(PeerDesk.CONTENT_TYPE);
        response.setContentLength(reply.body().length);
        response.getOutputStream().write(reply.body());
    }
}
