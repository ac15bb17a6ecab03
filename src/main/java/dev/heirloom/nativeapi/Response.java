package dev.heirloom.nativeapi;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.Result;
import dev.heirloom.model.Consistency;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One frame for a client, written in the protocol's notations. It is never compressed. */
final class Response {
  /** The consistency levels, each at the index that is its code. */
  static final List<Consistency> LEVELS =
      List.of(
          Consistency.ANY,
          Consistency.ONE,
          Consistency.TWO,
          Consistency.THREE,
          Consistency.QUORUM,
          Consistency.ALL,
          Consistency.LOCAL_QUORUM,
          Consistency.EACH_QUORUM,
          Consistency.SERIAL,
          Consistency.LOCAL_SERIAL,
          Consistency.LOCAL_ONE);

  static final String SCHEMA_CHANGE = "SCHEMA_CHANGE";

  private static final int LONGEST_STRING = 0xffff;

  enum Kind {
    ERROR(0x00),
    READY(0x02),
    AUTHENTICATE(0x03),
    SUPPORTED(0x06),
    RESULT(0x08),
    EVENT(0x0C),
    AUTH_SUCCESS(0x10);

    private final int opcode;

    Kind(int opcode) {
      this.opcode = opcode;
    }
  }

  private final ByteSink out;
  private final int version;
  private final int stream;

  Response(ByteSink out, int version, int stream) {
    this.out = out;
    this.version = version;
    this.stream = stream;
  }

  int version() {
    return version;
  }

  /** Starts the frame, in place of anything that was written before. */
  Response begin(Kind kind) {
    out.truncate(0);
    new Header(version | Header.RESPONSE, 0, stream, kind.opcode, 0).write(out);
    return this;
  }

  /** The whole frame. */
  ByteSink finish() {
    int headerSize = Header.size(version);
    out.setInt(headerSize - Integer.BYTES, out.size() - headerSize);
    return out;
  }

  /** What has been written, for a part that is filled in or moved later. */
  ByteSink sink() {
    return out;
  }

  Response putByte(int value) {
    out.putByte(value);
    return this;
  }

  Response putShort(int value) {
    out.putShort(value);
    return this;
  }

  Response putInt(int value) {
    out.putInt(value);
    return this;
  }

  Response bytes(@Nullable Bytes value) {
    if (value == null) {
      out.putInt(-1);
    } else {
      out.putInt(value.length()).put(value);
    }
    return this;
  }

  Response shortBytes(Bytes value) {
    if (value.length() > LONGEST_STRING) {
      throw invalid("A name or a type of the answer is longer than " + LONGEST_STRING + " bytes");
    }
    out.putShort(value.length()).put(value);
    return this;
  }

  Response string(String text) {
    return shortBytes(Bytes.ofUtf8(text));
  }

  Response strings(List<String> texts) {
    putShort(texts.size());
    texts.forEach(this::string);
    return this;
  }

  Response consistency(Consistency level) {
    return putShort(LEVELS.indexOf(level));
  }

  /** The body of a schema change, which is the same in a result and in an event. */
  void schemaChange(Result.SchemaChanged change) {
    var target = change.target();
    if (version > 2) {
      string(change.action().name()).string(target.name()).string(change.keyspace());
      if (target != Result.SchemaChanged.Target.KEYSPACE) {
        string(change.name());
      }
    } else if (target == Result.SchemaChanged.Target.TYPE) {
      // Version 2 knows nothing of types, so the whole keyspace is said to have changed.
      string("UPDATED").string(change.keyspace()).string("");
    } else {
      string(change.action().name()).string(change.keyspace()).string(change.name());
    }
  }
}
