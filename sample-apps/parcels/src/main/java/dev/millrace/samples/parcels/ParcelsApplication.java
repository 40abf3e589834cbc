package dev.millrace.samples.parcels;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** The service. */
@SpringBootApplication
public class ParcelsApplication {
    public static void main(String[] args) {
        SpringApplication.run(ParcelsApplication.class, args);
    }
}
