"""Wins if it can, blocks if it must, and otherwise plays near the centre."""
import sys

columns = [[] for _ in range(9)]


def wins(x, player):
    """Whether this player's disc in column x would make a line of four."""
    y = len(columns[x])

    def run(dx, dy):
        n = 1
        while 0 <= x + n * dx < 9 and 0 <= y + n * dy < len(columns[x + n * dx]):
            if columns[x + n * dx][y + n * dy] != player:
                break
            n += 1
        return n - 1

    return any(run(dx, dy) + run(-dx, -dy) >= 3 for dx, dy in [(1, 0), (0, 1), (1, 1), (1, -1)])


for line in sys.stdin:
    code = int(line)
    if code >= 200:
        break
    if code > 0:
        columns[code - 1].append("theirs")
    free = [x for x in range(9) if len(columns[x]) < 5]
    x = max(free, key=lambda x: (wins(x, "mine"), wins(x, "theirs"), -abs(x - 4)))
    columns[x].append("mine")
    print(x + 1, flush=True)
