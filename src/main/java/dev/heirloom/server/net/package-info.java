/** Sockets, frames and TLS, and the limits that keep one client from harming the others. */
@NullMarked
package dev.heirloom.server.net;

import org.jspecify.annotations.NullMarked;
