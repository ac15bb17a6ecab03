package dev.heirloom.nativeapi;

import static dev.heirloom.nativeapi.NativeError.protocol;
import static java.util.Objects.requireNonNullElse;

import dev.heirloom.cql.Arguments;
import dev.heirloom.cql.QueryOptions;
import dev.heirloom.cql.parse.Batch;
import dev.heirloom.model.Consistency;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a frame's body. Lists grow with what is there, and never by a count that it claims. */
final class RequestDecoder {
  private static final int VALUES = 0x01;
  private static final int PAGE_SIZE = 0x04;
  private static final int PAGING_STATE = 0x08;
  private static final int SERIAL_CONSISTENCY = 0x10;
  private static final int TIMESTAMP = 0x20;
  private static final int NAMES = 0x40;

  private static final int NULL_LENGTH = -1;
  private static final int UNSET_LENGTH = -2;

  private static final List<Batch.Kind> BATCH_KINDS =
      List.of(Batch.Kind.LOGGED, Batch.Kind.UNLOGGED, Batch.Kind.COUNTER);

  private final int version;
  private final BodyReader in;

  private RequestDecoder(int version, Bytes body) {
    this.version = version;
    this.in = new BodyReader(body);
  }

  /** The request, which shares the body's memory, or a {@link NativeError}. */
  static NativeRequest decode(Header header, Opcode opcode, Bytes body) {
    RequestDecoder decoder = new RequestDecoder(header.version(), body);
    if (header.hasCustomPayload()) {
      decoder.skipPayload();
    }
    return decoder.request(opcode);
  }

  private NativeRequest request(Opcode opcode) {
    return switch (opcode) {
      case OPTIONS -> new NativeRequest.Options();
      case STARTUP -> startup();
      case AUTH_RESPONSE ->
          new NativeRequest.AuthResponse(requireNonNullElse(in.bytes(), Bytes.EMPTY));
      case REGISTER -> register();
      case PREPARE -> new NativeRequest.Prepare(in.longString());
      case QUERY -> {
        String text = in.longString();
        Parameters parameters = parameters();
        yield new NativeRequest.Query(text, parameters.arguments, parameters.options);
      }
      case EXECUTE -> {
        Bytes id = in.shortBytes();
        Parameters parameters = parameters();
        yield new NativeRequest.Execute(id, parameters.arguments, parameters.options);
      }
      case BATCH -> batch();
    };
  }

  /** Only a plug-in of Cassandra's would read it. */
  private void skipPayload() {
    for (int left = in.unsignedShort(); left > 0; left--) {
      in.shortBytes();
      in.bytes();
    }
  }

  private NativeRequest startup() {
    Map<String, String> options = new HashMap<>();
    for (int left = in.unsignedShort(); left > 0; left--) {
      options.put(in.string(), in.string());
    }
    return new NativeRequest.Startup(options.get("CQL_VERSION"), options.get("COMPRESSION"));
  }

  private NativeRequest register() {
    boolean forSchemaChanges = false;
    for (int left = in.unsignedShort(); left > 0; left--) {
      String event = in.string();
      switch (event) {
        case Response.SCHEMA_CHANGE -> forSchemaChanges = true;
        case "TOPOLOGY_CHANGE", "STATUS_CHANGE" -> {}
        default -> throw protocol("Invalid value '" + event + "' for an event's type");
      }
    }
    return new NativeRequest.Register(forSchemaChanges);
  }

  private record Parameters(Arguments arguments, QueryOptions options) {}

  private Parameters parameters() {
    Consistency consistency = in.consistency();
    int flags = flags();
    Arguments arguments = (flags & VALUES) == 0 ? Arguments.NONE : values((flags & NAMES) != 0);
    return new Parameters(arguments, options(consistency, flags));
  }

  private NativeRequest batch() {
    int kind = in.unsignedByte();
    if (kind >= BATCH_KINDS.size()) {
      throw protocol("Invalid BATCH message type " + kind);
    }
    List<NativeRequest.Part> parts = new ArrayList<>();
    for (int left = in.unsignedShort(); left > 0; left--) {
      parts.add(
          switch (in.unsignedByte()) {
            case 0 -> new NativeRequest.Part(in.longString(), Bytes.EMPTY, values(false));
            case 1 -> new NativeRequest.Part(null, in.shortBytes(), values(false));
            default -> throw protocol("Invalid query kind in BATCH message. Must be 0 or 1");
          });
    }
    Consistency consistency = in.consistency();
    int flags = version == 2 ? 0 : flags();
    // The flag comes after the values whose form it would decide, so no server can honor it.
    if ((flags & NAMES) != 0) {
      throw protocol("The values in a BATCH message cannot have names");
    }
    return new NativeRequest.RunBatch(
        BATCH_KINDS.get(kind),
        parts,
        options(consistency, flags & (SERIAL_CONSISTENCY | TIMESTAMP)));
  }

  private int flags() {
    int flags = in.unsignedByte();
    return version == 2 ? flags & ~(TIMESTAMP | NAMES) : flags;
  }

  private QueryOptions options(Consistency consistency, int flags) {
    int pageSize = (flags & PAGE_SIZE) == 0 ? 0 : in.signedInt();
    Bytes pagingState = (flags & PAGING_STATE) == 0 ? null : in.bytes();
    Consistency serial = (flags & SERIAL_CONSISTENCY) == 0 ? Consistency.SERIAL : in.consistency();
    OptionalLong timestamp =
        (flags & TIMESTAMP) == 0 ? OptionalLong.empty() : OptionalLong.of(in.signedLong());
    if (timestamp.orElse(0) == Long.MIN_VALUE) {
      throw protocol("Out of bound timestamp, must be greater than " + Long.MIN_VALUE);
    }
    return new QueryOptions(consistency, serial, timestamp, pageSize, pagingState);
  }

  private Arguments values(boolean named) {
    List<@Nullable Bytes> values = new ArrayList<>();
    List<String> names = named ? new ArrayList<>() : List.of();
    Set<Integer> unset = Set.of();
    for (int left = in.unsignedShort(); left > 0; left--) {
      if (named) {
        names.add(in.string());
      }
      int length = in.signedInt();
      // Before version 4, every negative length is a null.
      if (version >= 4 && length < NULL_LENGTH) {
        if (length != UNSET_LENGTH) {
          throw protocol("Invalid length " + length + " of a value");
        }
        unset = unset.isEmpty() ? new HashSet<>() : unset;
        unset.add(values.size());
      }
      values.add(length < 0 ? null : in.take(length));
    }
    return new Arguments(values, unset, names);
  }
}
