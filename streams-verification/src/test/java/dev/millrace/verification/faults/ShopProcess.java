package dev.millrace.verification.faults;

import dev.millrace.streams.KafkaStreams;
import dev.millrace.streams.status.StreamsStatus;
import dev.millrace.streams.status.TaskStatus;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;

/** One instance of the {@link Shop} under each guarantee, so that every fault hits both. It ends if either stops. */
final class ShopProcess {
    static final String EXACTLY_ONCE = "exactly_once_v2";
    static final String AT_LEAST_ONCE = "at_least_once";
    static final Duration SESSION = Duration.ofSeconds(4);
    static final Duration GRACE = Duration.ofMinutes(3);
    static final String WORKING = "working";

    /** A worker takes no records while it commits, which can last a while on a busy machine. */
    private static final int IDLE_AFTER_LOOKS = 4;

    private ShopProcess() {}

    /** The arguments are the brokers, the state directory and the number of standbys. */
    public static void main(String[] args) {
        List<KafkaStreams> instances = Stream.of(EXACTLY_ONCE, AT_LEAST_ONCE)
                .map(guarantee -> {
                    Properties settings = Shop.settings(guarantee, args[0], args[1]);
                    settings.put("processing.guarantee", guarantee);
                    settings.put("session.timeout.ms", (int) SESSION.toMillis());
                    settings.put("num.standby.replicas", args[2]);
                    return new KafkaStreams(Shop.topology(guarantee, GRACE), settings);
                })
                .toList();
        instances.forEach(KafkaStreams::start);
        Child.exitWithParent(() -> instances.forEach(KafkaStreams::close));

        long[] processed = new long[instances.size()];
        int[] idleLooks = new int[instances.size()];
        Arrays.fill(idleLooks, IDLE_AFTER_LOOKS);
        while (instances.stream().noneMatch(instance -> instance.state() == KafkaStreams.State.ERROR)) {
            Utils.sleep(400);
            boolean working = true;
            StringBuilder tasks = new StringBuilder();
            for (int i = 0; i < processed.length; i++) {
                StreamsStatus status = instances.get(i).status();
                long now =
                        status.tasks().stream().mapToLong(TaskStatus::processed).sum();
                idleLooks[i] = now > processed[i] ? 0 : idleLooks[i] + 1;
                working &= idleLooks[i] < IDLE_AFTER_LOOKS;
                processed[i] = now;
                tasks.append(" | ").append(status.state());
                status.tasks().forEach(task -> tasks.append(" " + task.id() + ":" + task.state()));
            }
            System.out.println("STATUS " + (working ? WORKING : "idle") + " " + LocalTime.now(ZoneOffset.UTC) + tasks);
        }
        System.exit(1);
    }
}
