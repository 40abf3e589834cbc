/**
 * Runs one program and one seeded input on both engines' test drivers, and compares all that can be seen of the two
 * runs. This package knows neither engine; the programs are in {@code millrace}.
 */
package dev.millrace.verification.differential;
