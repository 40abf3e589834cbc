package dev.millrace.spring.config;

import java.text.Normalizer;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Compares names as people type them. */
public final class Spelling {
    private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{N}]");

    private Spelling() {}

    /** A sentence that offers the nearest of the names that exist. */
    public static String suggest(String typed, Collection<String> names) {
        return nearest(typed, names)
                .map(name ->
                        (resembles(typed, name) ? "Did you mean \"%s\"?" : "The nearest is \"%s\".").formatted(name))
                .orElse("There is none, so remove it.");
    }

    /** The name without letter case and punctuation, which is all that an environment variable can carry. */
    static String bare(String name) {
        return PUNCTUATION
                .matcher(Normalizer.normalize(name, Normalizer.Form.NFKC))
                .replaceAll("")
                .toLowerCase(Locale.ROOT);
    }

    static Optional<String> nearest(String typed, Collection<String> names) {
        return new TreeSet<>(names).stream().min(Comparator.comparingInt(name -> distance(typed, name)));
    }

    /** Whether a slip of the hand is likelier than another name: one edit, or two in a long name. */
    static boolean isNearMiss(String typed, String name) {
        return distance(typed, name) <= (bare(name).length() < 12 ? 1 : 2);
    }

    /** Whether most of the two names is the same. */
    static boolean resembles(String typed, String name) {
        return distance(typed, name) <= bare(name).length() / 3;
    }

    /** The insertions, deletions, changes and swaps of neighbours between two bare names. */
    private static int distance(String first, String second) {
        String a = bare(first);
        String b = bare(second);
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int changed = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(changed, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length()][b.length()];
    }
}
