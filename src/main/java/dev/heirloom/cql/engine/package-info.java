/** The engine that runs statements on a store. */
@NullMarked
package dev.heirloom.cql.engine;

import org.jspecify.annotations.NullMarked;
