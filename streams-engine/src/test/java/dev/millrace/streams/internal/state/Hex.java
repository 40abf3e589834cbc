package dev.millrace.streams.internal.state;

import java.util.HexFormat;
import java.util.Random;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

/** Bytes written as hex, so that strings sort as their bytes do and a failure can be read. */
final class Hex {
    static final Serde<String> SERDE = Serdes.serdeFrom(
            (topic, text) -> text == null ? null : bytes(text), (topic, bytes) -> bytes == null ? null : of(bytes));

    private static final String[] AWKWARD = {"00", "01", "7f", "80", "ff"};

    private Hex() {}

    static byte[] bytes(String text) {
        return HexFormat.of().parseHex(text);
    }

    static String of(byte[] bytes) {
        return HexFormat.of().formatHex(bytes);
    }

    /** A key of up to so many bytes. Many are prefixes of each other, and one is empty. */
    static String key(Random random, int longest) {
        StringBuilder key = new StringBuilder();
        for (int left = Math.max(random.nextInt(longest + 1), random.nextInt(longest + 1)); left > 0; left--) {
            key.append(AWKWARD[random.nextInt(AWKWARD.length)]);
        }
        return key.toString();
    }

    /** Mostly short, sometimes empty, and now and then larger than a page of the arena. */
    static String value(Random random) {
        int choice = random.nextInt(4_000);
        byte[] value = new byte[choice == 0 ? 300_000 : random.nextInt(choice < 400 ? 900 : 12)];
        random.nextBytes(value);
        return of(value);
    }
}
