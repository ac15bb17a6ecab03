package dev.heirloom.benchmark;

import static dev.heirloom.benchmark.Cells.GROUP;
import static dev.heirloom.benchmark.Cells.OPEN;
import static dev.heirloom.benchmark.Cells.TIMESTAMP;
import static org.apache.thrift.protocol.TType.I32;
import static org.apache.thrift.protocol.TType.I64;
import static org.apache.thrift.protocol.TType.LIST;
import static org.apache.thrift.protocol.TType.MAP;
import static org.apache.thrift.protocol.TType.STOP;
import static org.apache.thrift.protocol.TType.STRING;
import static org.apache.thrift.protocol.TType.STRUCT;

import dev.heirloom.thrift.Cassandra;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.SplittableRandom;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.layered.TFramedTransport;

/** One connection with one call in flight, and the calls that are timed on it. */
final class Worker implements AutoCloseable {
  final int number;
  final SplittableRandom random;

  /** For the calls that are not timed. */
  final Cassandra.Client thrift;

  private final Socket socket;
  private final Request request = new Request();
  private final Reply reply = new Reply();

  Worker(InetSocketAddress server, int number) throws IOException, TException {
    this.number = number;
    random = new SplittableRandom(number);
    socket = new Socket(server.getAddress(), server.getPort());
    socket.setTcpNoDelay(true);
    var streams = new TIOStreamTransport(socket.getInputStream(), socket.getOutputStream());
    thrift = new Cassandra.Client(new TBinaryProtocol(new TFramedTransport(streams)));
  }

  /** A row that no other worker writes. */
  long ownRow(long row) {
    return ((long) number << 32) + row;
  }

  void insert(Family family, long row, int cell, long timestamp) throws IOException {
    request.begin("insert").field(STRING, 1).key(row).parent(2, family);
    request.column(3, row, cell, timestamp);
    call(4, STOP);
  }

  void add(Family family, long row, int cell, long amount) throws IOException {
    request.begin("add").field(STRING, 1).key(row).parent(2, family).field(STRUCT, 3);
    request.field(STRING, 1).binary(Cells.name(cell)).field(I64, 2).i64(amount).stop();
    call(4, STOP);
  }

  /** Writes consecutive cells, a group in each call. */
  void write(Family family, long row, int first, int count) throws IOException {
    for (int done = 0; done < count; done += GROUP) {
      int size = Math.min(GROUP, count - done);
      request.begin("batch_mutate").field(MAP, 1).singletonMap(MAP).key(row);
      request.singletonMap(LIST).text(family.name()).list(STRUCT, size);
      for (int i = 0; i < size; i++) {
        request.field(STRUCT, 1).column(1, row, first + done + i, TIMESTAMP).stop().stop();
      }
      call(2, STOP);
    }
  }

  /** Reads a cell, which must be as first written. */
  void expectCell(Family family, long row, int cell) throws IOException {
    request.begin("get").field(STRING, 1).key(row).field(STRUCT, 2);
    request.field(STRING, 3).text(family.name()).field(STRING, 5).binary(Cells.name(cell)).stop();
    call(3, STRUCT).expectCell(row, cell, TIMESTAMP);
  }

  /** Reads a group, which must be as first written. */
  void expectGroup(Family family, long row, int group) throws IOException {
    sliceGroup(family, row, group).expectCells(row, group * GROUP, 1, GROUP);
  }

  Reply sliceGroup(Family family, long row, int group) throws IOException {
    String first = Cells.group(group);
    return slice(family, row, Cells.start(first), Cells.end(first), false, 10 * GROUP);
  }

  Reply slice(Family family, long row, byte[] start, byte[] finish, boolean reversed, int count)
      throws IOException {
    request.begin("get_slice").field(STRING, 1).key(row).parent(2, family);
    request.predicate(3, start, finish, reversed, count);
    return call(4, LIST);
  }

  Reply multiget(Family family, long[] rows) throws IOException {
    request.begin("multiget_slice").field(LIST, 1).list(STRING, rows.length);
    for (long row : rows) {
      request.key(row);
    }
    request.parent(2, family).predicate(3, OPEN, OPEN, false, GROUP);
    return call(4, MAP);
  }

  Reply scan(Family family, long firstRow, int rows) throws IOException {
    request.begin("get_range_slices").parent(1, family).predicate(2, OPEN, OPEN, false, GROUP);
    request.field(STRUCT, 3).field(STRING, 1).key(firstRow).field(STRING, 2).binary(OPEN);
    request.field(I32, 5).i32(rows).stop();
    return call(4, LIST);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private Reply call(int consistencyId, byte resultType) throws IOException {
    request.send(consistencyId, socket.getOutputStream());
    return reply.receive(socket.getInputStream(), request.sequence(), resultType);
  }
}
