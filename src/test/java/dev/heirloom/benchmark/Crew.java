package dev.heirloom.benchmark;

import dev.heirloom.thrift.KsDef;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.thrift.TException;

/** The connections to one server, each with a thread, all in the benchmark's keyspace. */
final class Crew implements AutoCloseable {
  private final Server server;
  private final List<Worker> workers = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  interface Step<T> {
    T run(Worker worker) throws Exception;
  }

  interface Share {
    void run(Worker worker, int item) throws Exception;
  }

  Crew(Server server, int size) throws IOException, TException {
    this.server = server;
    for (int i = 0; i < size; i++) {
      workers.add(new Worker(server.address(), i));
    }
    if (first().thrift.describe_keyspaces().stream()
        .noneMatch(keyspace -> keyspace.name.equals(Family.KEYSPACE))) {
      KsDef keyspace = new KsDef(Family.KEYSPACE, "SimpleStrategy", List.of());
      keyspace.setStrategy_options(Map.of("replication_factor", "1"));
      first().thrift.system_add_keyspace(keyspace);
    }
    for (Worker worker : workers) {
      worker.thrift.set_keyspace(Family.KEYSPACE);
    }
  }

  Server server() {
    return server;
  }

  int size() {
    return workers.size();
  }

  Worker first() {
    return workers.get(0);
  }

  Worker last() {
    return workers.get(size() - 1);
  }

  Family create(Family family) throws TException {
    first().thrift.system_add_column_family(family.definition());
    return family;
  }

  /** Runs a step on all workers at once, and returns their results in their order. */
  <T> List<T> onEach(Step<T> step) throws InterruptedException {
    List<Callable<T>> calls =
        workers.stream().<Callable<T>>map(worker -> () -> step.run(worker)).toList();
    List<T> results = new ArrayList<>();
    for (Future<T> result : threads.invokeAll(calls, 15, TimeUnit.MINUTES)) {
      try {
        results.add(result.get());
      } catch (ExecutionException e) {
        throw new IllegalStateException(server.name() + " failed", e.getCause());
      }
    }
    return results;
  }

  /** Deals the numbers below {@code items} out among the workers. */
  void share(int items, Share share) throws InterruptedException {
    onEach(
        worker -> {
          for (int item = worker.number; item < items; item += size()) {
            share.run(worker, item);
          }
          return null;
        });
  }

  @Override
  public void close() throws IOException {
    threads.shutdown();
    for (Worker worker : workers) {
      worker.close();
    }
  }
}
