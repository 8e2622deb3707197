/* Connect 4: drops a disc into a random column that has room. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int heights[10] = {0}, heard, column;
  srand(atoi(getenv("LUDUS_SEED")));
  while (scanf("%d", &heard) == 1 && heard < 10) {
    heights[heard]++;
    do column = 1 + rand() % 9; while (heights[column] == 5);
    heights[column]++;
    printf("%d\n", column);
    fflush(stdout);
  }
}
