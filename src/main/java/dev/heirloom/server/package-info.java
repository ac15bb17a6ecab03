/** Where the sockets of {@code server.net} meet the methods of {@code server.calls}. */
@NullMarked
package dev.heirloom.server;

import org.jspecify.annotations.NullMarked;
