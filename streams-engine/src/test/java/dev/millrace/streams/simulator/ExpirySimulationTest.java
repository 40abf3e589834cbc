package dev.millrace.streams.simulator;

import org.junit.jupiter.api.Test;

/** Runs in which every store has a time to live, so that the faults meet deletions more often. */
class ExpirySimulationTest extends Simulating {
    @Test
    void eachKeyIsDeletedOnceAndOnTime() {
        for (long seed : seeds(60)) {
            run(seed, scenario -> {
                boolean repartitions = scenario.repartitions;
                scenario.only(
                        new Probe(StoreKind.KEY_VALUE_EXPIRING, true, 0, seed % 2 == 0),
                        new Expiring(seed % 3 > 0, seed % 5 == 0, seed % 7 < 2));
                scenario.inOrder = false;
                scenario.repartitions = repartitions;
            });
        }
    }
}
