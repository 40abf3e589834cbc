package dev.millrace.spring.query;

import dev.millrace.spring.StoreUnavailableException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** Answers 503 for a store that cannot be read now, on MVC and on WebFlux. */
@RestControllerAdvice
public final class UnavailableStoreAdvice {
    @ExceptionHandler
    ResponseEntity<ProblemDetail> unavailable(StoreUnavailableException failure) {
        return ResponseEntity.of(ProblemDetail.forStatusAndDetail(HttpStatus.SERVICE_UNAVAILABLE, failure.getMessage()))
                .header(HttpHeaders.RETRY_AFTER, "1")
                .build();
    }
}
