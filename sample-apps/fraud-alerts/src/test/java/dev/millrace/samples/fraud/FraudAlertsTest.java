package dev.millrace.samples.fraud;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.spring.test.StreamsTest;
import dev.millrace.spring.test.StreamsTestDriver;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Import;
import org.springframework.http.HttpStatus;

@StreamsTest
@Import(CardController.class)
class FraudAlertsTest {
    @Autowired
    StreamsTestDriver driver;

    @Autowired
    CardController cards;

    @Test
    void alertsOnTwoCountriesWithinHalfAnHour() {
        driver.input("cards").pipeInput("card-1", new Card("account-1"));
        pay("DE");
        driver.advanceTime(Duration.ofMinutes(30));
        pay("FR");
        driver.advanceTime(Duration.ofMinutes(29));
        pay("BR");

        assertThat(driver.output("fraud-alerts").readValuesToList())
                .containsExactly(new Alert("account-1", "Paid in BR just after FR"));
    }

    @Test
    void servesACardsActivity() {
        pay("DE");
        pay("DE");

        assertThat(cards.activity("card-1").getBody()).isEqualTo(new Activity(2, "DE", driver.now()));
        assertThat(cards.activity("card-2").getStatusCode()).isEqualTo(HttpStatus.NOT_FOUND);
    }

    private void pay(String country) {
        driver.input("payments").pipeInput("card-1", new Payment(country, 100));
    }
}
