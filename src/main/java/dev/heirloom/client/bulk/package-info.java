/** What the tools that move many cells have in common: batches, retries and threads. */
@NullMarked
package dev.heirloom.client.bulk;

import org.jspecify.annotations.NullMarked;
