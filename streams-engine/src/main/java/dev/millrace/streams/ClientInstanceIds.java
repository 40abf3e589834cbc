package dev.millrace.streams;

import java.util.Map;
import org.apache.kafka.common.Uuid;

/** The ids under which an instance's clients push their metrics to the brokers. */
public interface ClientInstanceIds {
    /** The admin client's. */
    Uuid adminInstanceId();

    /** The input consumers', by client id. */
    Map<String, Uuid> consumerInstanceIds();

    /** The producers', by client id. */
    Map<String, Uuid> producerInstanceIds();
}
