package dev.millrace.benchmarks;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** The rows' ratios as bars, in SVG. It has no background, and its colours are mid-tones that read on light and dark. */
final class Chart {
    private static final String TEXT = "#757e88";
    private static final String BAR = "#2f81f7";
    private static final int WIDTH = 720;
    private static final int LEFT = 120;
    private static final int LONGEST = WIDTH - LEFT - 56;
    private static final int TOP = 56;
    private static final int PITCH = 24;

    private final List<Standing> standings;
    private final double highest;
    private final StringBuilder svg = new StringBuilder();

    /** Takes rows that have a ratio. */
    Chart(List<Standing> rows) {
        standings = rows.stream()
                .sorted(Comparator.comparingDouble(Standing::ratio).reversed())
                .toList();
        highest = Math.max(1, standings.get(0).ratio());
    }

    String svg() {
        String title = "Throughput as a multiple of Kafka Streams'";
        String mean = "Geometric mean " + Report.number(Standing.geometricMean(standings), 1) + "x";
        int bottom = TOP + PITCH * standings.size();
        add(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %1$d %2$d' role='img'"
                        + " font-family='system-ui, Helvetica, Arial, sans-serif' font-size='14' fill='%s'>",
                WIDTH, bottom + 30, TEXT);
        add("<title>%s. %s.</title>", title, mean);
        add("<text x='%d' y='20' font-size='17' font-weight='600'>%s</text>", LEFT, title);
        add("<text x='%d' y='41'>%s, against the faster of its default and tuned settings</text>", LEFT, mean);
        for (int i = 0; i < standings.size(); i++) {
            bar(standings.get(i), TOP + i * PITCH);
        }
        add(
                "<path d='M%.1f %dV%d' stroke='%s' stroke-width='1.5' stroke-dasharray='4 3'/>",
                x(1), TOP - 4, bottom + 4, TEXT);
        add("<text x='%.1f' y='%d' text-anchor='middle'>Kafka Streams, 1x</text>", x(1), bottom + 21);
        add("</svg>");
        return svg.toString();
    }

    private void bar(Standing standing, int top) {
        double end = x(standing.ratio());
        add(
                "<text x='%d' y='%d' text-anchor='end'>%s</text>",
                LEFT - 8, top + 14, standing.row().name());
        add("<rect x='%d' y='%d' width='%.1f' height='18' rx='2' fill='%s'/>", LEFT, top, end - LEFT, BAR);
        add("<text x='%.1f' y='%d' font-weight='600'>%.1fx</text>", end + 6, top + 14, standing.ratio());
    }

    private double x(double ratio) {
        return LEFT + LONGEST * ratio / highest;
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
