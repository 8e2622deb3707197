"""Lacks a colon."""
import sys

for line in sys.stdin
    print(5, flush=True)
