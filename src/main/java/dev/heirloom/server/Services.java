package dev.heirloom.server;

import dev.heirloom.access.Authenticator;
import dev.heirloom.cql.QueryEngine;
import dev.heirloom.model.Timestamps;
import dev.heirloom.store.Store;
import dev.heirloom.store.Topology;

/** What a server gives each of its protocols, so that all share one login, store and engine. */
public record Services(
    Store store,
    QueryEngine engine,
    Topology topology,
    Timestamps clock,
    Authenticator authenticator,
    Limits limits,
    CallObserver observer) {}
