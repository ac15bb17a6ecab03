/** A store that keeps nothing itself, and maps column families onto a Cassandra 5 cluster. */
@NullMarked
package dev.heirloom.store.gateway;

import org.jspecify.annotations.NullMarked;
