package dev.millrace.streams.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.streams.KafkaClientSupplier;
import dev.millrace.streams.Plans;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.internal.cluster.Brokers;
import dev.millrace.streams.internal.cluster.TopicSetup;
import dev.millrace.streams.internal.cluster.TopologyGuard;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.kstream.Materialized;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** The record of a topology, as instances that start side by side, crash and lose their connections leave it. */
class EditTest extends Simulating {
    @Test
    void whateverHappenedTheRecordRefusesAnEditAndAdmitsTheSameProgram() {
        for (long seed : seeds(40)) {
            Simulation run = run(seed, scenario -> {
                scenario.only(new Probe(StoreKind.KEY_VALUE, true, 0, true));
                scenario.hosts = 3;
            });
            Log record = run.cluster.log(new TopicPartition(Scenario.APPLICATION + Plan.TOPOLOGY_SUFFIX, 0));
            int written = record.end();
            StreamsBuilder edited = new StreamsBuilder();
            edited.stream("in").groupByKey().count(Materialized.as("s0"));

            assertThatThrownBy(() -> check(run, Plans.of(edited.build(), run.config)))
                    .as("seed %d", seed)
                    .hasMessageContaining("another kind of operator");
            check(run, run.plan);
            assertThat(record.end()).isEqualTo(written);
        }
    }

    private static void check(Simulation run, Plan plan) {
        KafkaClientSupplier clients = run.cluster.clientsOf(new Link(run.world, "edited"), producer -> producer);
        Brokers brokers = new Brokers(() -> clients.getAdmin(Map.of()));
        TopologyGuard guard = new TopologyGuard(plan, run.config, brokers, clients, run.world);
        guard.check();
        guard.record(new TopicSetup(plan, run.config, brokers));
    }
}
