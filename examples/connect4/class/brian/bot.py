"""Counts the columns from 0, where the game counts them from 1."""
import sys

room = [5] * 9
for line in sys.stdin:
    code = int(line)
    if code >= 200:
        break
    if code > 0:
        room[code - 1] -= 1
    column = next(x for x in range(9) if room[x])
    room[column] -= 1
    print("I choose column", column, file=sys.stderr)
    print(column, flush=True)
