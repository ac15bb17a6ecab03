package dev.heirloom.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heirloom.syntax.ByteOrderMark;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.zip.GZIPInputStream;

/**
 * A file to load, which may be compressed with gzip.
 *
 * @param encoding UTF-16 if the file starts with its byte-order mark, and otherwise the format's
 */
record CsvSource(Path file, Charset encoding, CsvFormat format) {
  private static final int GZIP_MAGIC = 0x1f8b;

  /** UTF-16's byte-order mark in either order. Java's decoder reads it, and follows it. */
  private static final Set<Integer> UTF_16_MARKS = Set.of(0xfeff, 0xfffe);

  static CsvSource of(Path file, CsvFormat format) throws IOException {
    try (InputStream in = bytes(file)) {
      boolean isUtf16 = format.encoding.equals(UTF_8) && UTF_16_MARKS.contains(firstTwoBytes(in));
      return new CsvSource(file, isUtf16 ? StandardCharsets.UTF_16 : format.encoding, format);
    }
  }

  InputStream bytes() throws IOException {
    return bytes(file);
  }

  /** The text, as the dialect has prepared it. FastCSV's own decoding would hide bad bytes. */
  BufferedReader text() throws IOException {
    CharsetDecoder decoder =
        encoding
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE)
            .replaceWith(String.valueOf(RecordReader.UNDECODABLE));
    BufferedReader text = new BufferedReader(new InputStreamReader(bytes(), decoder));
    ByteOrderMark.skip(text);
    CsvDialect dialect = format.dialectOrPlain();
    return dialect == CsvDialect.PLAIN
        ? text
        : new BufferedReader(new PreparedLines(text, dialect));
  }

  private static InputStream bytes(Path file) throws IOException {
    InputStream in = new BufferedInputStream(Files.newInputStream(file));
    try {
      return firstTwoBytes(in) == GZIP_MAGIC
          ? new BufferedInputStream(new GZIPInputStream(in))
          : in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  private static int firstTwoBytes(InputStream in) throws IOException {
    in.mark(2);
    int both = in.read() << Byte.SIZE | in.read();
    in.reset();
    return both;
  }

  /** Passes each line through a dialect, and keeps the line breaks as they are. */
  private static final class PreparedLines extends Reader {
    private final Reader text;
    private final CsvDialect dialect;
    private CharBuffer line = CharBuffer.allocate(0);

    PreparedLines(Reader text, CsvDialect dialect) {
      this.text = text;
      this.dialect = dialect;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      if (!line.hasRemaining()) {
        line = CharBuffer.wrap(nextLine());
      }
      return line.read(CharBuffer.wrap(buffer, offset, length));
    }

    /** A line past the limit is passed on in pieces, for the reader of records to refuse. */
    private String nextLine() throws IOException {
      StringBuilder raw = new StringBuilder();
      int next = text.read();
      for (;
          next >= 0 && next != '\n' && next != '\r' && raw.length() <= RecordReader.MOST_CHARACTERS;
          next = text.read()) {
        raw.append((char) next);
      }
      return dialect.prepare(raw.toString()) + (next < 0 ? "" : (char) next);
    }

    @Override
    public void close() throws IOException {
      text.close();
    }
  }
}
