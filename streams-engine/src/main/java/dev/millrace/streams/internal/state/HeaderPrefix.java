package dev.millrace.streams.internal.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/**
 * Headers in front of a value, as a {@code HeadersBytesStore} holds them: their size, then unless that is zero their
 * count, and each key and value behind its length. All numbers are zigzag varints.
 */
final class HeaderPrefix {
    private HeaderPrefix() {}

    static byte[] join(Headers headers, byte[] rest) {
        Header[] all = headers.toArray();
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        if (all.length > 0) {
            writeNumber(body, all.length);
        }
        for (Header header : all) {
            writeBytes(body, header.key().getBytes(UTF_8));
            writeBytes(body, header.value());
        }
        ByteArrayOutputStream whole = new ByteArrayOutputStream(body.size() + rest.length + Integer.BYTES);
        writeBytes(whole, body.toByteArray());
        whole.writeBytes(rest);
        return whole.toByteArray();
    }

    static Headers headersOf(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        Headers headers = new RecordHeaders();
        for (int left = readNumber(in) == 0 ? 0 : readNumber(in); left > 0; left--) {
            headers.add(new String(requireNonNull(readBytes(in)), UTF_8), readBytes(in));
        }
        return headers;
    }

    static byte[] restOf(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        int size = readNumber(in);
        return Arrays.copyOfRange(bytes, in.position() + size, bytes.length);
    }

    private static void writeBytes(ByteArrayOutputStream out, byte @Nullable [] bytes) {
        writeNumber(out, bytes == null ? -1 : bytes.length);
        if (bytes != null) {
            out.writeBytes(bytes);
        }
    }

    private static void writeNumber(ByteArrayOutputStream out, int number) {
        int rest = number << 1 ^ number >> 31;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            out.write(rest | 0x80);
        }
        out.write(rest);
    }

    private static byte @Nullable [] readBytes(ByteBuffer in) {
        int length = readNumber(in);
        if (length < 0) {
            return null;
        }
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    private static int readNumber(ByteBuffer in) {
        int zigzag = 0;
        for (int shift = 0, part = -1; part < 0; shift += 7) {
            part = in.get();
            zigzag |= (part & 0x7f) << shift;
        }
        return zigzag >>> 1 ^ -(zigzag & 1);
    }
}
