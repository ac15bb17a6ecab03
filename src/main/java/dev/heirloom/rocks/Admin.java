package dev.heirloom.rocks;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** What one command asks of an open store, in its own process or through an {@link AdminSocket}. */
interface Admin extends Closeable {
  /** The names are sent to the server. */
  enum Request {
    /** Answers with the checkpoint's path within the data directory. It lasts until closing. */
    CHECKPOINT,
    /** The checkpoint has been copied and verified. */
    BACKED_UP,
    LIST_KEPT,
    /** Takes a number or a name, and perhaps a new name. */
    BRING_BACK,
    /** Takes a number or a name, or nothing to mean all. */
    FREE_KEPT
  }

  String ask(Request request, List<String> arguments) throws IOException;

  /** Does the work. */
  final class Local implements Admin {
    private final RocksStore store;
    private final BooleanSupplier stillWanted;
    private final Instant began = Instant.now();
    private final List<Path> checkpoints = new ArrayList<>();

    Local(RocksStore store, BooleanSupplier stillWanted) {
      this.store = store;
      this.stillWanted = stillWanted;
    }

    @Override
    public String ask(Request request, List<String> arguments) throws IOException {
      return switch (request) {
        case CHECKPOINT -> {
          Path checkpoint = store.checkpoint();
          checkpoints.add(checkpoint);
          yield store.directory().path().relativize(checkpoint).toString();
        }
        case BACKED_UP -> {
          store.directory().noteBackup(began);
          yield "";
        }
        case LIST_KEPT -> store.kept().describe();
        case BRING_BACK ->
            store
                .kept()
                .bringBack(
                    arguments.get(0), arguments.size() > 1 ? arguments.get(1) : null, stillWanted);
        case FREE_KEPT -> store.kept().free(arguments.isEmpty() ? null : arguments.get(0));
      };
    }

    @Override
    public void close() throws IOException {
      for (Path checkpoint : checkpoints) {
        Directories.delete(checkpoint);
      }
    }
  }
}
