/** What every protocol shares: limits, the topology, threads and logs. */
@NullMarked
package dev.heirloom.server;

import org.jspecify.annotations.NullMarked;
