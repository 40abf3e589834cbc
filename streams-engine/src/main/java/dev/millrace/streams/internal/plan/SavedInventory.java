package dev.millrace.streams.internal.plan;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A file that stands in tests for the record on the broker. Everything in it is taken to have contents. */
public final class SavedInventory {
    private SavedInventory() {}

    /** Throws an {@link AssertionError} if the plan would lose any of it, and otherwise brings the file up to date. */
    public static void check(Plan plan, Path file) {
        Inventory now = Inventory.of(plan);
        try {
            if (!Files.exists(file)) {
                Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
                Files.writeString(file, now.toString());
                throw new AssertionError(
                        "There was no description to compare with, so this topology's is now in %s. Commit that file, and run the test again."
                                .formatted(file.toAbsolutePath()));
            }
            Inventory saved = read(file);
            Upgrade upgrade = new Upgrade(plan, saved, List.of());
            if (!upgrade.losses().isEmpty()) {
                throw new AssertionError(
                        "This topology would lose state of the one that %s describes.\n%sTo accept that, delete the file."
                                .formatted(file, upgrade.explain(upgrade.losses())));
            }
            if (!saved.equals(now)) {
                Files.writeString(file, now.toString());
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read or write " + file.toAbsolutePath(), e);
        }
    }

    private static Inventory read(Path file) throws IOException {
        try {
            return Inventory.parse(Files.readString(file));
        } catch (IllegalArgumentException e) {
            throw new AssertionError(
                    "%s is no description that this release can read. %s Restore the file, or delete it to have it written."
                            .formatted(file, e.getMessage()),
                    e);
        }
    }
}
