/** A small typed client for Heirloom, or for any Cassandra that still speaks Thrift. */
@NullMarked
package dev.heirloom.client;

import org.jspecify.annotations.NullMarked;
