package dev.heirloom.store;

import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What every {@link Store} does, bar the {@link Gap}s that it declares. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class StoreContract
    implements SchemaContract,
        ReadContract,
        WriteContract,
        CounterContract,
        ScanContract,
        ConditionContract {
  private Subject subject;

  protected abstract Store open(Path directory) throws Exception;

  protected abstract Set<Gap> gaps();

  @BeforeAll
  void openStore(@TempDir Path directory) throws Exception {
    subject = new Subject(open(directory), gaps());
  }

  @AfterAll
  void closeStore() {
    // There is none if opening it skipped the tests.
    if (subject != null) {
      subject.store().close();
    }
  }

  @Override
  public Subject subject() {
    return subject;
  }
}
