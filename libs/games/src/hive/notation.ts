import type { Reading, Seat } from '@ludus/match';
import {
  BUGS,
  FIRST_CELL,
  PASS,
  colourOf,
  handOf,
  moverOf,
  neighboursOf,
  type Action,
  type Bug,
  type Cell,
  type Position,
} from './position.ts';

/** How a cell is written from its neighbour X, in the order of `DIRECTIONS`. */
const MARKS = ['X-', 'X/', '\\X', '-X', '/X', 'X\\'];
const PIECE = '[wb](?:Q|[BSAG][1-3])';
const MOVE_STRING = new RegExp(String.raw`^(${PIECE})(?:\s+([-/\\]?)(${PIECE})([-/\\]?))?$`, 'i');

const letterOf = (seat: Seat) => (seat === 0 ? 'w' : 'b');
const tidy = (name: string) => name.charAt(0).toLowerCase() + name.slice(1).toUpperCase();

/** Follows a game to read and write UHP's moves, which name pieces where the rules name cells. */
export class Notation {
  private readonly stacks = new Map<Cell, string[]>();
  private readonly cells = new Map<string, Cell>();
  private ply: number;

  /** Pieces that are already on the board are numbered in any order. */
  constructor(private readonly start: Position) {
    this.ply = start.ply;
    for (const [cell, stack] of Object.entries(start.board))
      for (const [owner, bug] of stack) this.put(this.nextName(owner, bug), cell);
  }

  /** Before any move: the side to move, each piece with its cell, and then each kind in hand. */
  describeStart(): string {
    const { start } = this;
    const placed = [...this.cells].map(([name, cell]) => `${name}@${cell}`);
    const held = [0, 1].flatMap((seat) =>
      BUGS.flatMap((bug) => new Array<string>(handOf(start, seat)[bug]).fill(letterOf(seat) + bug)),
    );
    return [letterOf(moverOf(start)), ...placed, ...held].join(' ');
  }

  /** Makes a legal move, and returns its MoveString. */
  play([kind, what, to]: Action): string {
    const seat = this.ply++ % 2;
    if (kind === 'pass') return 'pass';
    const name = kind === 'play' ? this.nextName(seat, what) : this.stacks.get(what)?.pop();
    if (name === undefined) throw new Error(`hive: there is no piece on ${what}`);
    const target = this.nameCell(to);
    this.put(name, to);
    return target === undefined ? name : `${name} ${target}`;
  }

  /** Only what a name alone can get wrong is refused here. The rules judge the rest. */
  parse(text: string): Reading<Action> {
    if (text.toLowerCase() === 'pass') return { action: PASS };
    const [, mover, before = '', reference, behind = ''] = MOVE_STRING.exec(text) ?? [];
    if (mover === undefined || (before && behind))
      return { unreadable: `expected a move such as "wS1 bG1-", not ${JSON.stringify(text)}` };
    const refuse = (reason: string) => ({ unreadable: `${text}: ${reason}` });

    const seat = this.ply % 2;
    const name = tidy(mover);
    if (!name.startsWith(letterOf(seat)))
      return refuse(`${colourOf(seat)} is to move; did the engine refuse an earlier "play"?`);
    let to: Cell | undefined = FIRST_CELL;
    if (reference !== undefined) {
      const cell = this.cells.get(tidy(reference));
      to =
        cell && (before || behind)
          ? neighboursOf(cell)[MARKS.indexOf(`${before}X${behind}`)]
          : cell;
      if (to === undefined) return refuse(`${reference} is not on the board`);
    } else if (this.cells.size > 0) return refuse('only the first move names no second piece');

    const from = this.cells.get(name);
    if (from !== undefined) {
      if (this.topAt(from) !== name)
        return refuse(`${name} is covered, and only a top piece moves`);
      return { action: ['move', from, to] };
    }
    const bug = name.charAt(1) as Bug;
    const next = this.nextName(seat, bug);
    return name === next ? { action: ['play', bug, to] } : refuse(`${next} is placed first`);
  }

  private topAt(cell: Cell): string | undefined {
    return this.stacks.get(cell)?.at(-1);
  }

  private nextName(seat: Seat, bug: Bug): string {
    const kind = letterOf(seat) + bug;
    if (bug === 'Q') return kind;
    let number = 1;
    while (this.cells.has(`${kind}${number}`)) number++;
    return `${kind}${number}`;
  }

  private put(name: string, cell: Cell): void {
    this.stacks.set(cell, [...(this.stacks.get(cell) ?? []), name]);
    this.cells.set(name, cell);
  }

  private nameCell(cell: Cell): string | undefined {
    const below = this.topAt(cell);
    if (below !== undefined) return below;
    for (const [direction, next] of neighboursOf(cell).entries()) {
      const name = this.topAt(next);
      if (name !== undefined) return MARKS[(direction + 3) % 6]?.replace('X', name);
    }
    return undefined;
  }
}
