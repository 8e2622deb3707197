// Filler: puts each piece at the first place where it fits, reading from the bottom on even turns.
#include <stdio.h>
#include <string.h>

static char board[128][256], piece[128][256];
static int height, width, rows, columns;

static int fits(int y, int x, char mine) {
  int overlaps = 0;
  for (int row = 0; row < rows; row++)
    for (int column = 0; column < columns; column++) {
      if (piece[row][column] != '*') continue;
      char cell = board[y + row][4 + x + column];
      if (cell != '.' && ((cell & ~32) != mine || ++overlaps > 1)) return 0;
    }
  return overlaps;
}

int main(void) {
  char line[256];
  if (!fgets(line, sizeof line, stdin)) return 0;
  char mine = strstr(line, " p1 ") ? 'O' : 'X';
  for (int turn = 0; fgets(line, sizeof line, stdin); turn++) {
    sscanf(line, "Plateau %d %d", &height, &width);
    for (int y = -1; y < height; y++) fgets(y < 0 ? line : board[y], 256, stdin);
    fgets(line, sizeof line, stdin);
    sscanf(line, "Piece %d %d", &rows, &columns);
    for (int row = 0; row < rows; row++) fgets(piece[row], 256, stdin);
    int across = width - columns + 1, places = (height - rows + 1) * across, place = 0;
    for (int tried = 0; tried < places; tried++) {
      place = turn % 2 ? tried : places - 1 - tried;
      if (fits(place / across, place % across, mine)) break;
    }
    printf("%d %d\n", place / across, place % across);
    fflush(stdout);
  }
}
