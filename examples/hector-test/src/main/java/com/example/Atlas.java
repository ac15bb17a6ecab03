package com.example;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import me.prettyprint.cassandra.serializers.CompositeSerializer;
import me.prettyprint.cassandra.serializers.StringSerializer;
import me.prettyprint.cassandra.service.ColumnSliceIterator;
import me.prettyprint.hector.api.Keyspace;
import me.prettyprint.hector.api.beans.AbstractComposite.ComponentEquality;
import me.prettyprint.hector.api.beans.Composite;
import me.prettyprint.hector.api.factory.HFactory;

/** The application under test. It knows Hector, and nothing of Heirloom. */
public final class Atlas {
  private static final String FAMILY = "Cities";
  private static final String ROW = "ALL";
  private static final StringSerializer TEXT = StringSerializer.get();
  private static final CompositeSerializer NAME = CompositeSerializer.get();

  private final Keyspace keyspace;

  public Atlas(Keyspace keyspace) {
    this.keyspace = keyspace;
  }

  /** Adds a city that is forgotten after a while. */
  public void addFor(Duration time, String state, String city, String timezone) {
    var column = HFactory.createColumn(new Composite(state, city), timezone, NAME, TEXT);
    column.setTtl(Math.toIntExact(time.toSeconds()));
    HFactory.createMutator(keyspace, TEXT).insert(ROW, FAMILY, column);
  }

  /** A state's cities, in alphabetical order. */
  public List<String> citiesOf(String state) {
    var query = HFactory.createSliceQuery(keyspace, TEXT, NAME, TEXT);
    query.setColumnFamily(FAMILY).setKey(ROW);
    Composite finish = new Composite();
    finish.addComponent(0, state, ComponentEquality.GREATER_THAN_EQUAL);
    List<String> cities = new ArrayList<>();
    new ColumnSliceIterator<>(query, new Composite(state), finish, false)
        .forEachRemaining(column -> cities.add(column.getName().get(1, TEXT)));
    return cities;
  }
}
