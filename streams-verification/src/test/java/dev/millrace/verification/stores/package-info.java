/** Makes the same seeded calls on both engines' stores, and compares every answer and the changelogs. */
package dev.millrace.verification.stores;
