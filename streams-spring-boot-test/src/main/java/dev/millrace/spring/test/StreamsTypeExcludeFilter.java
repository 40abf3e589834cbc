package dev.millrace.spring.test;

import dev.millrace.spring.StreamsConfigCustomizer;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.Topology;
import dev.millrace.streams.errors.DeserializationExceptionHandler;
import dev.millrace.streams.errors.ProcessingExceptionHandler;
import dev.millrace.streams.errors.ProductionExceptionHandler;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serde;
import org.springframework.boot.jackson.JacksonComponent;
import org.springframework.boot.jackson.autoconfigure.JsonMapperBuilderCustomizer;
import org.springframework.boot.test.context.filter.annotation.StandardAnnotationCustomizableTypeExcludeFilter;
import org.springframework.context.annotation.Bean;
import org.springframework.core.type.classreading.MetadataReader;
import org.springframework.core.type.classreading.MetadataReaderFactory;
import org.springframework.stereotype.Component;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.json.JsonMapper;

/** Keeps the scanned classes that are, make or are given something that a topology is built from. */
final class StreamsTypeExcludeFilter extends StandardAnnotationCustomizableTypeExcludeFilter<StreamsTest> {
    private static final List<Class<?>> PARTS = List.of(
            Topology.class,
            KStream.class,
            KTable.class,
            Serde.class,
            StreamsConfigCustomizer.class,
            DeserializationExceptionHandler.class,
            ProcessingExceptionHandler.class,
            ProductionExceptionHandler.class,
            JsonMapper.class,
            JacksonModule.class,
            JsonMapperBuilderCustomizer.class);

    private final ClassLoader loader;

    StreamsTypeExcludeFilter(Class<?> testClass) {
        super(testClass);
        this.loader = testClass.getClassLoader();
    }

    @Override
    protected boolean isUseDefaultFilters() {
        return true;
    }

    @Override
    protected boolean defaultInclude(MetadataReader reader, MetadataReaderFactory factory) {
        if (!reader.getAnnotationMetadata().isAnnotated(Component.class.getName())) {
            return false;
        }
        try {
            Class<?> type = ClassUtils.forName(reader.getClassMetadata().getClassName(), loader);
            Method[] methods = ReflectionUtils.getAllDeclaredMethods(type);
            return isPart(type)
                    || type.isAnnotationPresent(JacksonComponent.class)
                    || Arrays.stream(methods)
                            .anyMatch(
                                    method -> method.isAnnotationPresent(Bean.class) && isPart(method.getReturnType()))
                    || Arrays.stream(type.getDeclaredFields())
                            .anyMatch(field -> field.getType() == StreamsBuilder.class)
                    || Stream.concat(Arrays.stream(methods), Arrays.stream(type.getDeclaredConstructors()))
                            .anyMatch(member ->
                                    List.of(member.getParameterTypes()).contains(StreamsBuilder.class));
        } catch (ClassNotFoundException | NoClassDefFoundError e) {
            // It is conditional on a library that is absent, so the service would not load it either.
            return false;
        }
    }

    private static boolean isPart(Class<?> type) {
        return PARTS.stream().anyMatch(part -> part.isAssignableFrom(type));
    }
}
