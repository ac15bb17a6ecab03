package dev.heirloom.benchmark;

import java.util.List;

/** One kind of operation to time. */
record Workload(String name, Setup setup) {
  /** Writes what the operations need, untimed, and gives each of the crew's workers a task. */
  interface Setup {
    List<Task> assign(Crew crew) throws Exception;
  }

  /** One worker's part. */
  interface Task {
    /** Makes one timed operation and checks its answer. */
    void run() throws Exception;

    /** Reads back some of what the operations wrote, once all workers are done. */
    default void verify() throws Exception {}
  }

  interface Operation {
    void run(Worker worker) throws Exception;
  }

  /** A workload whose operations remember nothing. */
  static Workload of(String name, Operation operation) {
    return new Workload(name, crew -> crew.onEach(worker -> () -> operation.run(worker)));
  }
}
