// Uses what the starter does without: Scanner, streams, lambdas, joined strings and printf.

import java.util.Comparator;
import java.util.Scanner;
import java.util.stream.Stream;

public class Everyday {
  public static void main(String[] words) {
    for (Scanner input = new Scanner(System.in); input.hasNextLine(); ) {
      String turn = input.nextLine();
      String move =
          Stream.of("pass", "play", "resign")
              .filter(turn::contains)
              .min(Comparator.comparingInt(each -> each.length()))
              .orElseThrow();
      System.err.println("heard " + turn.length() + " characters, and chose " + move);
      System.out.printf("\"%s\"%n", move);
    }
  }
}
