package dev.heirloom.shell.classic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** The pages of {@code help.txt}: an overview, and then one under each line {@code # topics}. */
record Help(String overview, List<Page> pages) {
  record Page(List<List<String>> topics, String text) {
    static Page parse(String section) {
      String[] headingAndText = section.split("\n", 2);
      return new Page(
          Arrays.stream(headingAndText[0].split(", "))
              .map(each -> List.of(each.split(" ")))
              .toList(),
          headingAndText[1].strip());
    }

    List<List<String>> topicsStarting(List<String> words) {
      return topics.stream()
          .filter(topic -> topic.stream().limit(words.size()).toList().equals(words))
          .toList();
    }
  }

  static Help load() {
    try (InputStream file = Objects.requireNonNull(Help.class.getResourceAsStream("help.txt"))) {
      String[] sections = new String(file.readAllBytes(), UTF_8).split("\n# ", -1);
      return new Help(
          sections[0].strip(), Arrays.stream(sections).skip(1).map(Page::parse).toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<String> wordsAfter(List<String> words) {
    return pages.stream()
        .flatMap(page -> page.topicsStarting(words).stream())
        .flatMap(topic -> topic.stream().skip(words.size()).limit(1))
        .distinct()
        .toList();
  }

  /** Every page with a topic that starts with these words, or the overview if there are none. */
  String on(List<String> words) {
    return words.isEmpty()
        ? overview
        : pages.stream()
            .filter(page -> !page.topicsStarting(words).isEmpty())
            .map(Page::text)
            .collect(joining("\n\n"));
  }
}
