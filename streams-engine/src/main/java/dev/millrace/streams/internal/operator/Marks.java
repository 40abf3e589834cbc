package dev.millrace.streams.internal.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.streams.internal.core.Mark;
import dev.millrace.streams.internal.format.Murmur3;
import java.util.Arrays;
import java.util.Base64;

/** The marks that Kafka Streams does not have. Their names are short, since a broker allows an offset 4,096 characters. */
final class Marks {
    private static final int HASH_BYTES = 6;

    private Marks() {}

    /** The highest timestamp that has reached the node. */
    static Mark time(OperatorContext<?, ?> context) {
        return of(context, context.nodeName(), "time");
    }

    static Mark of(OperatorContext<?, ?> context, String owner, String what) {
        byte[] hash = Murmur3.of((owner + "/" + what).getBytes(UTF_8));
        return context.mark("~" + Base64.getEncoder().encodeToString(Arrays.copyOf(hash, HASH_BYTES)));
    }
}
