package dev.millrace.samples.orders;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.spring.test.StreamsTest;
import dev.millrace.spring.test.StreamsTestDriver;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

@StreamsTest
class OrdersTest {
    private static final Order ANVIL = new Order("1", "c1", "anvil", 100_000);
    private static final Order ROPE = new Order("2", "c1", "rope", 99_999);
    private static final Order OTHER_ANVIL = new Order("3", "c2", "anvil", 500);

    @Autowired
    StreamsTestDriver driver;

    @Test
    void flagsLargeOrders() {
        place(ANVIL, ROPE);
        assertThat(driver.output("large-orders").readValuesToList()).containsExactly(ANVIL);
    }

    @Test
    void countsByProductAndMinute() {
        Instant first = driver.now();
        place(ANVIL, ROPE, OTHER_ANVIL);
        driver.advanceTime(Duration.ofMinutes(1));
        place(ROPE);
        assertThat(driver.output("product-counts").readKeyValuesToMap())
                .isEqualTo(Map.of("anvil", new ProductCount(first, 2), "rope", new ProductCount(driver.now(), 1)));
    }

    @Test
    void sumsByCustomer() {
        place(ANVIL, ROPE, OTHER_ANVIL);
        assertThat(driver.output("customer-totals").readKeyValuesToMap()).isEqualTo(Map.of("c1", 199_999L, "c2", 500L));
    }

    @Test
    void addsTheCustomerWhereOneIsKnown() {
        Customer shop = new Customer("Corner shop", "DE");
        driver.input("customers").pipeInput("c1", shop);
        place(ANVIL, OTHER_ANVIL);
        assertThat(driver.output("enriched-orders").readValuesToList())
                .containsExactly(new EnrichedOrder(ANVIL, shop), new EnrichedOrder(OTHER_ANVIL, null));
    }

    private void place(Order... orders) {
        for (Order order : orders) {
            driver.input("orders").pipeInput(order.id(), order);
        }
    }
}
