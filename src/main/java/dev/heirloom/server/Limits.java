package dev.heirloom.server;

/**
 * What one client may ask of a server. Each default is far above real use.
 *
 * @param frameBytes the size of one request
 * @param answerBytes the size of one answer; a larger one is refused, never shortened
 * @param connections open at once
 * @param bufferedBytes held by large requests and answers in transit, over all connections
 * @param nesting of structs and collections in a request
 */
public record Limits(
    int frameBytes, int answerBytes, int connections, long bufferedBytes, int nesting) {
  private static final int MEBIBYTE = 1 << 20;

  public static final Limits DEFAULTS =
      new Limits(15 * MEBIBYTE, 64 * MEBIBYTE, 4_096, 96L * MEBIBYTE, 32);
}
