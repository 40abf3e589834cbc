package dev.millrace.spring.query;

import dev.millrace.spring.config.ConfiguredTopology;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers the queries of other instances from this one's partitions. It passes nothing on, and never waits. */
public final class PeerDesk {
    /** Under the web server's context path. */
    static final String PATH = "/_streams/query";

    static final String SIGNATURE = "Streams-Signature";
    static final String CONTENT_TYPE = "application/octet-stream";

    /** Room for two keys of the size that a broker takes by default. A longer request is cut, and so refused. */
    static final int MOST_REQUEST_BYTES = 3 << 20;

    static final Reply REFUSAL = new Reply(403, "", new byte[0]);

    private static final Logger LOG = LoggerFactory.getLogger(PeerDesk.class);

    private final Supplier<List<ConfiguredTopology>> topologies;
    private final StoreSource source;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Reply(int status, String signature, byte[] body) {}

    /** Answers for those of the topologies that have a secret. */
    public PeerDesk(Supplier<List<ConfiguredTopology>> topologies, StoreSource source) {
        this.topologies = topologies;
        this.source = source;
    }

    /** Whether a call is worth reading at all. */
    boolean admits(@Nullable String signature) {
        return signature != null
                && topologies.get().stream()
                        .anyMatch(topology -> topology.options().queries().secret() != null);
    }

    /** No serde sees the request before its signature has been checked. */
    Reply reply(String signature, byte[] body) {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(body));
        try {
            byte version = in.readByte();
            String applicationId = in.readUTF();
            String name = in.readUTF();
            for (ConfiguredTopology topology : topologies.get()) {
                Store store = new Store(topology, name);
                String secret = topology.options().queries().secret();
                if (secret != null
                        && store.applicationId().equals(applicationId)
                        && Wire.isSigned(signature, secret, "", body)) {
                    byte[] answer = answer(version, store, in);
                    return new Reply(200, Wire.signature(secret, signature, answer), answer);
                }
            }
            return REFUSAL;
        } catch (IOException malformed) {
            return REFUSAL;
        }
    }

    /** During a rolling deployment the caller may be another version of the service. */
    private byte[] answer(byte version, Store store, DataInputStream in) throws IOException {
        if (version != Wire.VERSION) {
            return Wire.write(Answer.none("It knows only version " + Wire.VERSION + " of the queries' format."), store);
        }
        if (!store.topology().places().stores().containsKey(store.name())) {
            return Wire.write(Answer.none("Its topology has no such store."), store);
        }
        try {
            Wire.Request request = Wire.readRequest(in, store);
            return Wire.write(
                    new LocalReads(source, store, request.query(), request.standby()).answer(request.partitions()),
                    store);
        } catch (RuntimeException e) {
            // A serde's message often quotes the record.
            LOG.debug("Another instance's query of \"{}\" failed", store.name(), e);
            return Wire.write(
                    Answer.none("Its read threw %s, which it logs at DEBUG."
                            .formatted(e.getClass().getName())),
                    store);
        }
    }
}
