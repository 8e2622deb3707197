"""A Ludus bot. Its game's view, events and actions are in Ludus's docs/reference/json.md, under the game's name.

Standard output is for actions. Log with print(..., file=sys.stderr), and see it with:
ludus replay MATCH --log
"""

import json
import os
import random
import sys


def act(turn):
    """Called on each of this bot's turns, and returns its action.

    turn["seat"]    this bot's seat, counted from 0
    turn["view"]    what it can see now
    turn["events"]  what it has heard since its last turn
    turn["legal"]   actions that it may take
    """
    return random.choice(turn["legal"])


if __name__ == "__main__":
    # With this seed, a match can be played again move for move.
    random.seed(os.environ.get("LUDUS_SEED"))
    for line in sys.stdin:
        print(json.dumps(act(json.loads(line))), flush=True)
