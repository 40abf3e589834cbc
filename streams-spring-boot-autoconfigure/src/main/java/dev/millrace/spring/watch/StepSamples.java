package dev.millrace.spring.watch;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How often one topology's threads were found in each step, with recent looks counting most. Thread-safe. */
final class StepSamples {
    /** When there are this many looks, they come to count half. */
    private static final int MOST_LOOKS = 500;

    private final Map<String, Double> found = new HashMap<>();
    private double looks;

    synchronized void add(List<String> stepsInHand) {
        stepsInHand.forEach(step -> found.merge(step, 1.0, Double::sum));
        if (++looks >= MOST_LOOKS) {
            looks /= 2;
            found.replaceAll((step, times) -> times / 2);
            found.values().removeIf(times -> times < 0.1);
        }
    }

    /** How many threads each step keeps busy. */
    synchronized Map<String, Double> shares() {
        Map<String, Double> shares = new HashMap<>(found);
        shares.replaceAll((step, times) -> times / looks);
        return shares;
    }
}
