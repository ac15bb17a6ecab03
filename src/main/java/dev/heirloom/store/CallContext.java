package dev.heirloom.store;

import java.net.InetAddress;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The call that a thread is answering, as far as a store or an engine needs to know it. It travels
 * with the thread, so that no cursor or plan has to carry it.
 */
public class CallContext {
  private static final ThreadLocal<@Nullable CallContext> CURRENT = new ThreadLocal<>();

  /** For background work and tools, which have no client and no budget. */
  private static final CallContext UNATTENDED = new CallContext();

  private volatile String caller = "the server";

  public static CallContext current() {
    CallContext context = CURRENT.get();
    return context == null ? UNATTENDED : context;
  }

  /** Makes this the context of the calling thread, until the thread ends or takes another. */
  public final void attach() {
    CURRENT.set(this);
  }

  /** Leaves the calling thread without a context, so that an idle thread holds no call's memory. */
  public static void detach() {
    CURRENT.set(null);
  }

  /** Who is calling, for the log: an address, and a user's name after a login. */
  public String caller() {
    return caller;
  }

  /** Says who is calling. Only an attached context should be told. */
  public final void identify(@Nullable String user, InetAddress peer) {
    caller = describe(user, peer);
  }

  protected static String describe(@Nullable String user, InetAddress peer) {
    return (user == null ? "a client" : "user " + user) + " at " + peer.getHostAddress();
  }

  /**
   * Throws {@link dev.heirloom.model.RequestException} if the client has gone. It costs one reading
   * of the clock. A loop that only reads, and may run for long, calls it every few milliseconds.
   */
  public void checkClient() {}

  /**
   * Asks for memory before something large is copied, and waits for it if need be. If none comes
   * free it throws {@link dev.heirloom.model.RequestException}. Hold no lock meanwhile.
   */
  public void reserve(long bytes) {}

  /** Gives reserved memory back early. Whatever remains goes back when the call ends. */
  public void release(long bytes) {}

  /** The address at which the client reached this server, if there is a client. */
  public Optional<InetAddress> reached() {
    return Optional.empty();
  }

  /** Whether the client speaks CQL's native protocol. */
  public boolean isNative() {
    return false;
  }

  /**
   * Runs {@code sync}, which makes all earlier writes durable, before the client is answered. That
   * may be later and on another thread, and once for all the calls that gave the same object. If it
   * throws, those calls fail.
   */
  public void syncBeforeAnswer(Runnable sync) {
    sync.run();
  }
}
