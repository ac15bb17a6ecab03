/** The methods of the Thrift API: reading and checking a call, and answering it from a store. */
@NullMarked
package dev.heirloom.thriftapi;

import org.jspecify.annotations.NullMarked;
