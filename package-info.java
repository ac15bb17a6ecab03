/** The comparison with Cassandra that {@code cli/benchmark} runs. */
package dev.heirloom.benchmark;
