package dev.millrace.spring.test;

import dev.millrace.spring.autoconfigure.StreamsTopologyAutoConfiguration;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.jackson.autoconfigure.JacksonAutoConfiguration;
import org.springframework.boot.test.autoconfigure.OverrideAutoConfiguration;
import org.springframework.boot.test.context.PropertyMapping;
import org.springframework.boot.test.context.filter.annotation.TypeExcludeFilters;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.test.context.BootstrapWith;
import org.springframework.test.context.junit.jupiter.SpringExtension;

/**
 * Tests a service's topologies with its own settings and no broker. Inject a {@link StreamsTestDriver}, and {@code
 * StreamsStores} to read state. Each test method starts with empty state.
 *
 * <pre>
 * &#64;StreamsTest
 * class OrdersTest {
 *     &#64;Autowired StreamsTestDriver driver;
 *
 *     &#64;Test
 *     void countsOrders() {
 *         driver.input("orders").pipeInput("1", new Order("anvil"));
 *         assertThat(driver.output("order-totals").readKeyValuesToMap()).containsEntry("anvil", 1L);
 *     }
 * }
 * </pre>
 *
 * <p>Component scanning finds only the classes that build topologies or supply serdes, handlers, customizers or Jackson
 * modules. Give them their other collaborators with {@code @Import} or {@code @MockitoBean}.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
@BootstrapWith(StreamsTestBootstrapper.class)
@ExtendWith({SpringExtension.class, FreshState.class})
@OverrideAutoConfiguration(enabled = false)
@TypeExcludeFilters(StreamsTypeExcludeFilter.class)
@ImportAutoConfiguration({
    JacksonAutoConfiguration.class,
    StreamsTopologyAutoConfiguration.class,
    StreamsTestAutoConfiguration.class
})
public @interface StreamsTest {
    /** Properties as {@code key=value}, over those of the service. */
    String[] properties() default {};

    /** How many partitions each topic has. With several, records go by their keys as on a cluster, so a forgotten repartition shows. */
    @PropertyMapping("test.streams.partitions")
    int partitions() default 1;

    /** Further classes for component scanning to find. */
    ComponentScan.Filter[] includeFilters() default {};

    /** Classes for component scanning to leave out. */
    ComponentScan.Filter[] excludeFilters() default {};
}
