package dev.millrace.spring.test;

import org.springframework.stereotype.Component;

/** A component that no topology needs. */
@Component
class Mailer {}
