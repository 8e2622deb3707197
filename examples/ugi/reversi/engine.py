"""A UGI engine for Reversi. It can play, and it can referee.

A position is 64 of x, o and -, from a1 to h8, and then x or o to move. A side that cannot move is
passed over, so its opponent moves again.
"""

import sys
import time

ALL = (1 << 64) - 1
NOT_A, NOT_H = 0xFEFEFEFEFEFEFEFE, 0x7F7F7F7F7F7F7F7F
CORNERS = 0x8100000000000081
# A step, and the squares that it can reach without going round the edge.
WAYS = [(1, NOT_A), (9, NOT_A), (-7, NOT_A), (-1, NOT_H), (-9, NOT_H), (7, NOT_H), (8, ALL), (-8, ALL)]
START = "-" * 27 + "ox------xo" + "-" * 27 + " x"
SQUARES = {file + rank: 1 << 8 * y + x for y, rank in enumerate("12345678") for x, file in enumerate("abcdefgh")}
WIN = 10000

options = {"Corner": 300, "Mobility": 20}


class OutOfTime(Exception):
    pass


def count(discs):
    return bin(discs).count("1")


def shift(discs, step, mask):
    return (discs << step if step > 0 else discs >> -step) & mask


def targets(own, other):
    found = 0
    for step, mask in WAYS:
        run = shift(own, step, mask) & other
        while run:
            run = shift(run, step, mask)
            found |= run & ~other
            run &= other
    return found & ~own


def moves(own, other):
    open_squares = targets(own, other)
    return [name for name, square in SQUARES.items() if square & open_squares]


def play(own, other, move):
    """Returns the discs of the mover's opponent, and then its own."""
    turned = 0
    for step, mask in WAYS:
        run, at = 0, shift(SQUARES[move], step, mask)
        while at & other:
            run, at = run | at, shift(at, step, mask)
        if at & own:
            turned |= run
    return other ^ turned, own | turned | SQUARES[move]


def set_up(words):
    cut = words.index("moves") if "moves" in words else len(words)
    board, side = START.split() if words[0] == "startpos" else words[1:3]
    own, other = (sum(1 << at for at, disc in enumerate(board) if disc == mark) for mark in side + "xo"[side == "x"])
    first = side == "x"
    for move in words[cut + 1 :] + [None]:
        if not targets(own, other):
            own, other, first = other, own, not first
        if move:
            (own, other), first = play(own, other, move), not first
    return own, other, first


class Search:
    def __init__(self, limits, first):
        side = "p1" if first else "p2"
        ms = limits.get("movetime", limits.get(side + "time", 1e12) / 20 + limits.get(side + "inc", 0) / 2)
        self.deadline = time.monotonic() + ms / 1000
        self.nodes_left = limits.get("nodes", 1e12)

    def value(self, own, other, depth, alpha, beta):
        self.nodes_left -= 1
        if self.nodes_left < 0 or time.monotonic() > self.deadline:
            raise OutOfTime
        mine, theirs = targets(own, other), targets(other, own)
        if not mine | theirs:
            return WIN * ((count(own) > count(other)) - (count(own) < count(other)))
        if depth == 0:
            corners = count(own & CORNERS) - count(other & CORNERS)
            return options["Corner"] * corners + options["Mobility"] * (count(mine) - count(theirs))
        if not mine:
            return -self.value(other, own, depth, -beta, -alpha)
        for move in moves(own, other):
            alpha = max(alpha, -self.value(*play(own, other, move), depth - 1, -beta, -alpha))
            if alpha >= beta:
                break
        return alpha


def go(own, other, first, limits):
    search, choices = Search(limits, first), moves(own, other)
    best = choices[0]
    try:
        for depth in range(min(limits.get("depth", 64), 64 - count(own | other))):
            score, best = max((-search.value(*play(own, other, move), depth, -WIN, WIN), move) for move in choices)
            print(f"info depth {depth + 1} score cp {score}")
    except OutOfTime:
        pass
    print("bestmove", best)


def answer(question, own, other, first):
    is_over = not targets(own, other)
    lead = (count(own) - count(other)) * (1 if first else -1)
    result = "p1win" if lead > 0 else "p2win" if lead < 0 else "draw"
    return {
        "p1turn": str(first).lower(),
        "gameover": str(is_over).lower(),
        "result": result if is_over else "none",
        "moves": " ".join(moves(own, other)),
    }[question]


def main():
    position = set_up(["startpos"])
    for line in sys.stdin:
        command, *words = line.split() or [""]
        if command == "ugi":
            for name, value in options.items():
                print(f"option name {name} type spin default {value} min -1000 max 1000")
            print("option name QueryMoves type check default true")
            print("ugiok")
        elif command == "isready":
            print("readyok")
        elif command == "setoption" and words[1] in options:
            options[words[1]] = int(words[3])
        elif command == "position":
            position = set_up(words)
        elif command == "query":
            print("response", answer(words[0], *position))
        elif command == "go":
            go(*position, dict(zip(words[::2], map(int, words[1::2]))))
        elif command == "quit":
            return
        sys.stdout.flush()


main()
