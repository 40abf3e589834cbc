package dev.millrace.samples.pageviews;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** The service. */
@SpringBootApplication
public class PageViewsApplication {
    public static void main(String[] args) {
        SpringApplication.run(PageViewsApplication.class, args);
    }
}
