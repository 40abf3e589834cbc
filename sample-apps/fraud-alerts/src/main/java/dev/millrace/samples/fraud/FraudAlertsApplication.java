package dev.millrace.samples.fraud;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** The service. */
@SpringBootApplication
public class FraudAlertsApplication {
    public static void main(String[] args) {
        SpringApplication.run(FraudAlertsApplication.class, args);
    }
}
