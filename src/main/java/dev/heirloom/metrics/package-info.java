/** What an operator sees of a running server: metrics, health and slow calls. */
@NullMarked
package dev.heirloom.metrics;

import org.jspecify.annotations.NullMarked;
