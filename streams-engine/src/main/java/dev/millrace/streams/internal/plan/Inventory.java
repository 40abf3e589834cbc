package dev.millrace.streams.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * The stores and repartition topics of one version of a topology, in the order of their declaration. Global stores are
 * left out, since each instance can rebuild them. As text it is a heading with the format's version, and a line for each.
 */
public record Inventory(List<Asset> assets) {
    private static final String HEADING = "millrace-topology 1";

    public static Inventory of(Plan plan) {
        return new Inventory(new Survey(plan).assets());
    }

    /**
     * Reads what {@link #toString} gave.
     *
     * @throws IllegalArgumentException if it is anything else
     */
    public static Inventory parse(String text) {
        if (!text.lines().findFirst().orElse("").equals(HEADING)) {
            throw new IllegalArgumentException("It does not start with \"%s\".".formatted(HEADING));
        }
        return new Inventory(text.lines()
                .skip(1)
                .filter(line -> !line.isBlank())
                .map(Asset::parse)
                .toList());
    }

    /** Differs between versions, whatever the application's id. */
    public String digest() {
        return UUID.nameUUIDFromBytes(toString().getBytes(UTF_8)).toString();
    }

    @Override
    public String toString() {
        return assets.stream().map(asset -> asset.toLine() + "\n").collect(Collectors.joining("", HEADING + "\n", ""));
    }
}
