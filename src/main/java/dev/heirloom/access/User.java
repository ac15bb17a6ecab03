package dev.heirloom.access;

import static java.util.stream.Collectors.joining;

import dev.heirloom.model.Permissions;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Someone who may log in, with their rights by keyspace. */
public record User(String name, PasswordHash password, Map<String, Set<Right>> rights)
    implements Permissions {
  /** Stands for every keyspace, those made later too. */
  public static final String EVERY_KEYSPACE = "*";

  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_.@+-]{1,128}");
  private static final Pattern KEYSPACE = Pattern.compile("\\w{1,48}|\\*");

  public User {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException("a user's name is 1 to 128 letters, digits and _.@+-");
    }
    if (!rights.keySet().stream().allMatch(KEYSPACE.asMatchPredicate())) {
      throw new IllegalArgumentException(
          "a keyspace's name is 1 to 48 letters, digits and underscores, or * for all");
    }
    rights = Map.copyOf(rights);
  }

  @Override
  public boolean allows(Right right, String keyspace) {
    return rightsOn(keyspace).contains(right) || rightsOn(EVERY_KEYSPACE).contains(right);
  }

  public User withPassword(PasswordHash changed) {
    return new User(name, changed, rights);
  }

  public User grant(String keyspace, Collection<Right> granted) {
    Set<Right> changed = EnumSet.copyOf(granted);
    changed.addAll(rightsOn(keyspace));
    return withRights(keyspace, changed);
  }

  /** Refuses what would have no effect, so that nobody believes a right gone that is not. */
  public User revoke(String keyspace, Collection<Right> revoked) {
    if (revoked.stream().noneMatch(right -> allows(right, keyspace))) {
      throw new IllegalArgumentException(name + " has no such right on " + keyspace);
    }
    Set<Right> changed = EnumSet.complementOf(EnumSet.copyOf(revoked));
    changed.retainAll(rightsOn(keyspace));
    User user = withRights(keyspace, changed);
    if (revoked.stream().anyMatch(right -> user.allows(right, keyspace))) {
      throw new IllegalArgumentException(
          name + " has that right on every keyspace: revoke it on '*', and grant it where needed");
    }
    return user;
  }

  /** As in {@code Logs=read Shop=read,write}. */
  public String describeRights() {
    return new TreeMap<>(rights)
        .entrySet().stream()
            .map(entry -> entry.getKey() + "=" + describe(entry.getValue()))
            .collect(joining(" "));
  }

  private static String describe(Set<Right> rights) {
    return rights.stream().sorted().map(Right::name).collect(joining(",")).toLowerCase(Locale.ROOT);
  }

  private Set<Right> rightsOn(String keyspace) {
    return rights.getOrDefault(keyspace, Set.of());
  }

  private User withRights(String keyspace, Set<Right> onKeyspace) {
    Map<String, Set<Right>> changed = new TreeMap<>(rights);
    changed.put(keyspace, Set.copyOf(onKeyspace));
    changed.values().removeIf(Set::isEmpty);
    return new User(name, password, changed);
  }
}
