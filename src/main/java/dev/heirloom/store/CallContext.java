package dev.heirloom.store;

import org.jspecify.annotations.Nullable;

/**
 * The call that a thread is answering, as far as a store or an engine needs to know it. It travels
 * with the thread, so that no cursor or plan has to carry it.
 */
public abstract class CallContext {
  private static final ThreadLocal<@Nullable CallContext> CURRENT = new ThreadLocal<>();

  /** For background work and tools, which have no client and no budget. */
  private static final class Unattended extends CallContext {
    private static final CallContext INSTANCE = new Unattended();

    @Override
    public void checkClient() {}

    @Override
    public void reserve(long bytes) {}

    @Override
    public void release(long bytes) {}
  }

  public static CallContext current() {
    CallContext context = CURRENT.get();
    return context == null ? Unattended.INSTANCE : context;
  }

  /** Makes this the context of the calling thread, until the thread ends or takes another. */
  public final void attach() {
    CURRENT.set(this);
  }

  /**
   * Throws {@link dev.heirloom.model.RequestException} if the client has gone. It costs one reading
   * of the clock. A loop that only reads, and may run for long, calls it every few milliseconds.
   */
  public abstract void checkClient();

  /**
   * Asks for memory before something large is copied, and waits for it if need be. If none comes
   * free it throws {@link dev.heirloom.model.RequestException}. Hold no lock meanwhile.
   */
  public abstract void reserve(long bytes);

  /** Gives reserved memory back early. Whatever remains goes back when the call ends. */
  public abstract void release(long bytes);
}
