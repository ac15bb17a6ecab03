/** What the tools that move many cells have in common: batches, retries, threads and progress. */
@NullMarked
package dev.heirloom.client.bulk;

import org.jspecify.annotations.NullMarked;
