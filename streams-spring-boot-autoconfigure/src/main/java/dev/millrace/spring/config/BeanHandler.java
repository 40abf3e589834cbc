package dev.millrace.spring.config;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.errors.DeserializationExceptionHandler;
import dev.millrace.streams.errors.ErrorHandlerContext;
import dev.millrace.streams.errors.ProcessingExceptionHandler;
import dev.millrace.streams.errors.ProductionExceptionHandler;
import dev.millrace.streams.processor.api.Record;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Configurable;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;

/** Stands in for a handler bean, since the engine takes handlers by class. The bean travels in the settings. */
public abstract class BeanHandler<H> implements Configurable {
    private final Class<H> type;
    private @Nullable H bean;

    private BeanHandler(Class<H> type) {
        this.type = type;
    }

    /** Sets each handler for which there is a bean. */
    static void addTo(Layers settings, ListableBeanFactory beans) {
        add(
                settings,
                beans,
                DeserializationExceptionHandler.class,
                StreamsConfig.DESERIALIZATION_EXCEPTION_HANDLER_CLASS_CONFIG,
                Reading.class);
        add(
                settings,
                beans,
                ProcessingExceptionHandler.class,
                StreamsConfig.PROCESSING_EXCEPTION_HANDLER_CLASS_CONFIG,
                Processing.class);
        add(
                settings,
                beans,
                ProductionExceptionHandler.class,
                StreamsConfig.PRODUCTION_EXCEPTION_HANDLER_CLASS_CONFIG,
                Writing.class);
    }

    private static <H> void add(
            Layers settings, ListableBeanFactory beans, Class<H> type, String key, Class<? extends H> standIn) {
        beans.getBeanProvider(type).ifAvailable(bean -> {
            settings.put(key, standIn, "a bean of " + bean.getClass().getName());
            settings.values.put(type.getName(), bean);
        });
    }

    @Override
    public void configure(Map<String, ?> settings) {
        bean = type.cast(settings.get(type.getName()));
    }

    H bean() {
        return requireNonNull(bean);
    }

    /** For records that cannot be read. */
    public static final class Reading extends BeanHandler<DeserializationExceptionHandler>
            implements DeserializationExceptionHandler {
        public Reading() {
            super(DeserializationExceptionHandler.class);
        }

        @Override
        public DeserializationExceptionHandler.Response handleError(
                ErrorHandlerContext context, ConsumerRecord<byte[], byte[]> record, Exception exception) {
            return bean().handleError(context, record, exception);
        }
    }

    /** For steps that throw. */
    public static final class Processing extends BeanHandler<ProcessingExceptionHandler>
            implements ProcessingExceptionHandler {
        public Processing() {
            super(ProcessingExceptionHandler.class);
        }

        @Override
        public ProcessingExceptionHandler.Response handleError(
                ErrorHandlerContext context, @Nullable Record<?, ?> record, Exception exception) {
            return bean().handleError(context, record, exception);
        }
    }

    /** For records that cannot be written. */
    public static final class Writing extends BeanHandler<ProductionExceptionHandler>
            implements ProductionExceptionHandler {
        public Writing() {
            super(ProductionExceptionHandler.class);
        }

        @Override
        public ProductionExceptionHandler.Response handleError(
                ErrorHandlerContext context, ProducerRecord<byte[], byte[]> record, Exception exception) {
            return bean().handleError(context, record, exception);
        }

        @Override
        @SuppressWarnings("rawtypes") // The signature is Kafka Streams'.
        public ProductionExceptionHandler.Response handleSerializationError(
                ErrorHandlerContext context,
                ProducerRecord record,
                Exception exception,
                SerializationExceptionOrigin origin) {
            return bean().handleSerializationError(context, record, exception, origin);
        }
    }
}
