// Searches Connect 4 for 100 ms of the clock at every turn, and logs how many positions it saw. It plays that game
// against itself and passes in the real one, so that a match can have any length.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

public class Searcher {
  static final long THINK_NANOS = 100_000_000;
  static final int COLUMNS = 7, ROWS = 6, WON = 1_000_000;
  static final int[] ORDER = {3, 2, 4, 1, 5, 0, 6};
  static final int[][] DIRECTIONS = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
  static final Random random = new Random(1);
  static long nodes, deadline;

  static final class Board {
    final int[][] cells = new int[COLUMNS][ROWS];
    final int[] heights = new int[COLUMNS];
    int mover = 1, discs;
    boolean won;

    Board copy() {
      Board board = new Board();
      for (int x = 0; x < COLUMNS; x++) System.arraycopy(cells[x], 0, board.cells[x], 0, ROWS);
      System.arraycopy(heights, 0, board.heights, 0, COLUMNS);
      board.mover = mover;
      board.discs = discs;
      board.won = won;
      return board;
    }

    int at(int x, int y) {
      return x < 0 || y < 0 || x >= COLUMNS || y >= ROWS ? 0 : cells[x][y];
    }

    int run(int x, int y, int dx, int dy) {
      int length = 0;
      while (at(x += dx, y += dy) == mover) length++;
      return length;
    }

    void drop(int x) {
      int y = heights[x]++;
      cells[x][y] = mover;
      for (int[] d : DIRECTIONS) won |= run(x, y, d[0], d[1]) + run(x, y, -d[0], -d[1]) >= 3;
      mover = -mover;
      discs++;
    }

    void undo(int x) {
      cells[x][--heights[x]] = 0;
      won = false;
      mover = -mover;
      discs--;
    }

    boolean isOver() {
      return won || discs == COLUMNS * ROWS;
    }

    List<Integer> legal() {
      List<Integer> legal = new ArrayList<>();
      for (int x : ORDER) if (heights[x] < ROWS) legal.add(x);
      return legal;
    }

    int evaluate() {
      int score = 0;
      for (int x = 0; x < COLUMNS; x++)
        for (int y = 0; y < heights[x]; y++)
          for (int[] d : DIRECTIONS)
            if (at(x + d[0], y + d[1]) == cells[x][y]) score += cells[x][y] * (4 - Math.abs(3 - x));
      return score * mover;
    }
  }

  static boolean isLate;

  static int negamax(Board board, int depth, int alpha, int beta) {
    if (++nodes % 256 == 0 && System.nanoTime() > deadline) isLate = true;
    if (board.isOver()) return board.won ? -WON : 0;
    if (depth == 0 || isLate) return board.evaluate();
    for (int x : ORDER) {
      if (board.heights[x] == ROWS) continue;
      board.drop(x);
      alpha = Math.max(alpha, -negamax(board, depth - 1, -beta, -alpha));
      board.undo(x);
      if (alpha >= beta) break;
    }
    return alpha;
  }

  /** Works on one board, and allocates nothing. */
  static void alphaBeta(Board board) {
    isLate = false;
    for (int depth = 1; !isLate; depth = depth % 42 + 1) negamax(board, depth, -2 * WON, 2 * WON);
  }

  static final class Node {
    final Board board;
    final List<Integer> untried;
    final List<Node> children = new ArrayList<>();
    double wins, visits;

    Node(Board board) {
      this.board = board;
      untried = board.isOver() ? new ArrayList<>() : board.legal();
    }

    Node mostPromising() {
      Node best = null;
      double most = -1;
      for (Node child : children) {
        double value = child.wins / child.visits + Math.sqrt(2 * Math.log(visits) / child.visits);
        if (value > most) {
          most = value;
          best = child;
        }
      }
      return best;
    }

    /** Returns the winner of one more game through this node, or 0. */
    int explore() {
      nodes++;
      int winner;
      if (visits == 0 || board.isOver()) winner = playOut(board.copy());
      else if (untried.isEmpty()) winner = mostPromising().explore();
      else {
        Board next = board.copy();
        next.drop(untried.remove(untried.size() - 1));
        Node child = new Node(next);
        children.add(child);
        winner = child.explore();
      }
      visits++;
      wins += (1 - winner * board.mover) / 2.0;
      return winner;
    }
  }

  static int playOut(Board board) {
    for (; !board.isOver(); nodes++) dropAtRandom(board);
    return board.won ? -board.mover : 0;
  }

  static void dropAtRandom(Board board) {
    List<Integer> legal = board.legal();
    board.drop(legal.get(random.nextInt(legal.size())));
  }

  /** Makes objects at every step. */
  static void treeSearch(Board board) {
    for (Node root = new Node(board); System.nanoTime() < deadline; ) root.explore();
  }

  public static void main(String[] words) throws IOException {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    Random game = new Random(2);
    Board board = new Board();
    while (input.readLine() != null) {
      nodes = 0;
      deadline = System.nanoTime() + THINK_NANOS;
      if (words[0].equals("tree")) treeSearch(board);
      else alphaBeta(board);
      System.err.println(nodes);
      System.out.println("\"pass\"");
      List<Integer> legal = board.legal();
      board.drop(legal.get(game.nextInt(legal.size())));
      if (board.isOver()) board = new Board();
    }
  }
}
