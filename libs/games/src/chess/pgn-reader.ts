// Splits PGN into games as its lines come. It knows no rules, so it also serves for results alone.

import { LineError, type LineReader } from '../book.ts';
import { quoted } from './fen.ts';

export interface PgnGame {
  /** Where it begins. */
  readonly line: number;
  /** By their names in lower case. */
  readonly tags: Map<string, { readonly value: string; readonly line: number }>;
  /** Those of its main line, without their numbers. */
  readonly moves: { readonly text: string; readonly line: number }[];
  /** The mark at the end of its moves. */
  result?: string;
}

/** No game of chess is a tenth as long. */
const MAX_ITEMS = 200_000;
/** Some programs do not escape a quote within a value. */
const TAG = /\[\s*(\w+)\s*"((?:[^"\\]|\\.|"(?!\s*\]))*)"\s*\]/y;
const WORD = /[^\s{}()[\];$]+|\$\d*|\S/g;
const RESULT = /^(1-0|0-1|1\/2-1\/2|½-½|\*)$/;
const FIRST_MOVE = /^\s*1\s*\.(?!\s*[.…])/;
const NO_MOVE = /^(\$\d+|[!?]+|e\.p\.|\d*)$/;

export const looksLikePgn = (line: string) => /^\s*(\[\s*\w+\s*"|\{|\d+\s*\.)/.test(line);

export class PgnReader implements LineReader {
  private game: PgnGame | undefined;
  /** The lines on which the open variations began, and the open comment. */
  private readonly variations: number[] = [];
  private comment: number | undefined;

  constructor(private readonly take: (game: PgnGame) => void) {}

  read(text: string, line: number): void {
    if (this.comment === undefined && /^\s*[%#]/.test(text)) return;
    // Or a brace that was left open would swallow games until the next one closes.
    if (text.startsWith('[Event "')) this.requireClosed();
    // A list of openings may have one on each line, with nothing between them.
    const isAside = this.comment !== undefined || this.variations.length > 0;
    if (!isAside && this.game?.moves.length && FIRST_MOVE.test(text)) this.end();
    for (let at = 0; at < text.length;) {
      if (this.comment !== undefined) {
        at = text.indexOf('}', at) + 1;
        if (at === 0) return;
        this.comment = undefined;
      }
      WORD.lastIndex = at;
      const found = WORD.exec(text);
      if (!found || found[0] === ';') return;
      at = found[0] === '[' ? this.readTag(text, found.index, line) : WORD.lastIndex;
      if (found[0] !== '[') this.readWord(found[0], line);
    }
  }

  end(): void {
    this.requireClosed();
    const { game } = this;
    this.game = undefined;
    if (game) this.take(game);
  }

  private requireClosed(): void {
    const [variation] = this.variations;
    if (this.comment !== undefined) throw new LineError(this.comment, 'a "{" is never closed');
    if (variation !== undefined) throw new LineError(variation, 'a "(" is never closed');
  }

  private gameAt(line: number): PgnGame {
    const game = (this.game ??= { line, tags: new Map(), moves: [] });
    if (game.tags.size + game.moves.length > MAX_ITEMS)
      throw new LineError(game.line, 'the game that begins here never ends');
    return game;
  }

  /** Returns where it ends. */
  private readTag(text: string, at: number, line: number): number {
    TAG.lastIndex = at;
    const [whole, name, value] = TAG.exec(text) ?? [];
    if (whole === undefined || name === undefined || value === undefined)
      throw new LineError(line, `${quoted(text.slice(at))} is no tag such as [White "Ada"]`);
    const key = name.toLowerCase();
    // A game may lack the mark at its end, and even its moves.
    if (this.game && (this.game.moves.length > 0 || this.game.tags.has(key))) this.end();
    this.gameAt(line).tags.set(key, { value: value.replace(/\\(["\\])/g, '$1'), line });
    return at + whole.length;
  }

  private readWord(word: string, line: number): void {
    if (word === '{') this.comment = line;
    else if (word === '(') {
      if (this.variations.push(line) > MAX_ITEMS) this.requireClosed();
    } else if (word === ')') {
      if (this.variations.pop() === undefined) throw new LineError(line, 'a ")" closes nothing');
    } else if (this.variations.length > 0) return;
    else if (RESULT.test(word)) {
      this.gameAt(line).result = word;
      this.end();
    } else {
      const text = word.replace(/^\d*[.…]+/, '');
      if (!NO_MOVE.test(text)) this.gameAt(line).moves.push({ text, line });
    }
  }
}
