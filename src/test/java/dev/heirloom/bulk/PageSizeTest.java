package dev.heirloom.bulk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.client.TestServer;
import dev.heirloom.thrift.TimedOutException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PageSizeTest {
  @AutoClose static final TestServer SERVER = new TestServer();

  private final PageSize size = new PageSize(Throttle.NONE);

  @Test
  void pagesGrowOnlyWhileTheirBytesAllow() {
    assertThat(sizesFor(10)).startsWith(8, 16, 32).endsWith(1_024);
    assertThat(sizesFor(50_000)).endsWith(16, 16);
    assertThat(sizesFor(10_000_000)).endsWith(2);
  }

  @Test
  void aPageThatTimesOutIsHalvedAndStaysSo() {
    sizesFor(10);
    int passed =
        size.fetch(
            () -> {
              if (size.cells() > 100) {
                SERVER
                    .client()
                    .run(
                        thrift -> {
                          throw new TimedOutException();
                        });
              }
              return size.cells();
            });
    assertThat(passed).isEqualTo(64);
    assertThat(sizesFor(10)).containsOnly(64);
  }

  private List<Integer> sizesFor(long bytesPerCell) {
    List<Integer> sizes = new ArrayList<>();
    for (int page = 0; page < 10; page++) {
      sizes.add(size.cells());
      size.answered(size.cells(), size.cells() * bytesPerCell, true);
    }
    return sizes;
  }
}
