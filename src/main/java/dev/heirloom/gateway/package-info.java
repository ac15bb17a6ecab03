/** A store that keeps nothing itself, and maps column families onto a Cassandra 5 cluster. */
@NullMarked
package dev.heirloom.gateway;

import org.jspecify.annotations.NullMarked;
