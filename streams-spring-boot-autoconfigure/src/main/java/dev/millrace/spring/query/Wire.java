package dev.millrace.spring.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.spring.query.Answer.Row;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a call between instances. Keys and values go through the store's serdes, so no class name travels.
 *
 * <p>Format 1, in {@link DataOutputStream}'s encodings. A request: the version[1], the application id, the store, the
 * kind[1], two parts for the keys, two instants, the limit[4], whether a standby will do[1], and the partitions. An
 * answer: the partitions, the trouble or an empty text, and a count[4] of rows: two parts and two times[8] each. A part is
 * a length[4] or -1, the bytes, and a count[4] of headers, each a name and bytes.
 */
final class Wire {
    static final byte VERSION = 1;

    private static final String ALGORITHM = "HmacSHA256";

    private static final List<Query.Kind> KINDS = List.of(Query.Kind.values());

    private Wire() {}

    record Request(Store store, Query query, List<Integer> partitions, boolean standby) {}

    private interface Writing {
        void to(DataOutputStream out) throws IOException;
    }

    /** Proves that the sender of the bytes has the secret, which itself never travels. An answer's covers its request's. */
    static String signature(String secret, String ofRequest, byte[] body) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(secret.getBytes(UTF_8), ALGORITHM));
            mac.update(ofRequest.getBytes(UTF_8));
            return Base64.getEncoder().encodeToString(mac.doFinal(body));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("The JVM has no " + ALGORITHM, e);
        }
    }

    static boolean isSigned(@Nullable String given, String secret, String ofRequest, byte[] body) {
        return given != null
                && MessageDigest.isEqual(signature(secret, ofRequest, body).getBytes(UTF_8), given.getBytes(UTF_8));
    }

    static byte[] write(Request request) {
        Query query = request.query;
        return bytesOf(out -> {
            out.writeByte(VERSION);
            out.writeUTF(request.store.applicationId());
            out.writeUTF(request.store.name());
            out.writeByte(KINDS.indexOf(query.kind()));
            writePart(out, request.store, query.key(), true);
            writePart(out, request.store, query.lastKey(), true);
            for (Instant time : List.of(query.from(), query.to())) {
                out.writeLong(time.getEpochSecond());
                out.writeInt(time.getNano());
            }
            out.writeInt(query.limit());
            out.writeBoolean(request.standby);
            writePartitions(out, request.partitions);
        });
    }

    /** Reads what follows the store's name. */
    static Request readRequest(DataInputStream in, Store store) throws IOException {
        Query query = new Query(
                KINDS.get(in.readByte()),
                readPart(in, store, true),
                readPart(in, store, true),
                Instant.ofEpochSecond(in.readLong(), in.readInt()),
                Instant.ofEpochSecond(in.readLong(), in.readInt()),
                in.readInt());
        boolean standby = in.readBoolean();
        return new Request(store, query, readPartitions(in), standby);
    }

    static byte[] write(Answer answer, Store store) {
        return bytesOf(out -> {
            writePartitions(out, answer.partitions());
            out.writeUTF(requireNonNullElse(answer.trouble(), ""));
            out.writeInt(answer.rows().size());
            for (Row row : answer.rows()) {
                writePart(out, store, row.key(), true);
                writePart(out, store, row.value(), false);
                out.writeLong(row.start());
                out.writeLong(row.end());
            }
        });
    }

    static Answer readAnswer(byte[] body, Store store) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(body));
        Set<Integer> partitions = Set.copyOf(readPartitions(in));
        String trouble = in.readUTF();
        List<Row> rows = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            rows.add(new Row(
                    requireNonNull(readPart(in, store, true)),
                    requireNonNull(readPart(in, store, false)),
                    in.readLong(),
                    in.readLong()));
        }
        return new Answer(rows, partitions, trouble.isEmpty() ? null : trouble);
    }

    private static void writePart(DataOutputStream out, Store store, @Nullable Object part, boolean isKey)
            throws IOException {
        Headers headers = new RecordHeaders();
        writeBytes(out, part == null ? null : store.encode(part, isKey, headers));
        out.writeInt(headers.toArray().length);
        for (Header header : headers) {
            out.writeUTF(header.key());
            writeBytes(out, header.value());
        }
    }

    private static @Nullable Object readPart(DataInputStream in, Store store, boolean isKey) throws IOException {
        byte[] bytes = readBytes(in);
        Headers headers = new RecordHeaders();
        for (int left = in.readInt(); left > 0; left--) {
            headers.add(in.readUTF(), readBytes(in));
        }
        return bytes == null ? null : store.decode(bytes, isKey, headers);
    }

    private static void writeBytes(DataOutputStream out, byte @Nullable [] bytes) throws IOException {
        out.writeInt(bytes == null ? -1 : bytes.length);
        out.write(requireNonNullElse(bytes, new byte[0]));
    }

    private static byte @Nullable [] readBytes(DataInputStream in) throws IOException {
        int length = in.readInt();
        return length < 0 ? null : in.readNBytes(length);
    }

    private static void writePartitions(DataOutputStream out, Collection<Integer> partitions) throws IOException {
        out.writeInt(partitions.size());
        for (int partition : partitions) {
            out.writeInt(partition);
        }
    }

    private static List<Integer> readPartitions(DataInputStream in) throws IOException {
        List<Integer> partitions = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            partitions.add(in.readInt());
        }
        return partitions;
    }

    private static byte[] bytesOf(Writing writing) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            writing.to(new DataOutputStream(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
