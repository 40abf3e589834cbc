package dev.millrace.streams.simulator;

import dev.millrace.streams.StreamsConfig;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Faults that the simulator has found. A seed's run changes with the engine, so each is a narrow scenario over many. */
class FoundFaultsTest extends Simulating {
    private static final Probe KEY_VALUES = new Probe(StoreKind.KEY_VALUE, true, 0, true);

    @Test
    void aTaskOnItsWayToAnotherMemberArrivesAlsoIfItsOwnerRestartsBetweenTheTwoRounds() {
        runAll(60, scenario -> {
            scenario.only(KEY_VALUES);
            scenario.hosts = 3;
            scenario.threads = 1;
            scenario.partitions = 3;
            scenario.suffer(12, Fault.CRASH, Fault.RESTART);
            scenario.points = List.of(Point.REVOKING);
        });
    }

    @Test
    void mergedSessionsSurviveALostPutThatTheirTombstonesOvertake() {
        runAll(60, scenario -> {
            scenario.only(new Dsl(Dsl.Operator.SESSIONS, false, false));
            scenario.exactlyOnce = false;
            scenario.hosts = 1;
            scenario.partitions = 1;
            scenario.settings.put(StreamsConfig.STATE_HEAP_MAX_BYTES_CONFIG, 1);
            scenario.suffer(30, Fault.LOST_RECORD);
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"SUPPRESS_AND_COLLECT", "ON_WINDOW_CLOSE_AND_COLLECT"})
    void aFinalResultIsNotLostBetweenTwoStoresWhenTheirCommitIsCutShort(Dsl.Operator operator) {
        runAll(60, scenario -> {
            scenario.only(new Dsl(operator, false, false));
            scenario.exactlyOnce = false;
            scenario.hosts = 1;
            scenario.suffer(20, Fault.LOST_RECORD, Fault.CRASH);
            scenario.points = List.of(Point.SEND, Point.BEFORE_FLUSH);
        });
    }

    private void runAll(int count, java.util.function.Consumer<Scenario> scenario) {
        for (long seed : seeds(count)) {
            run(seed, scenario);
        }
    }
}
