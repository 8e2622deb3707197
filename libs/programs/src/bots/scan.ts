// What a JavaScript or TypeScript file defines and needs. It is read as tokens, so comments, strings and
// layout count for nothing. A syntax tree would take too much memory for a large opening book.

import type { BotFile } from '@ludus/contracts';
import { parse, tokTypes, tokenizer, type Token } from 'acorn';
import { textOf } from './files.ts';
import { parsesAsScript } from './script.ts';

export interface Scan {
  /** Declared outside any function or block. */
  readonly declares: ReadonlySet<string>;
  /** Those, and what it makes global by assigning to it. */
  readonly defines: ReadonlySet<string>;
  /** The properties that it assigns to. One may be a global, where the global object goes by another name. */
  readonly attaches: ReadonlySet<string>;
  /** Those of a prototype, or that it assigns to outside any function or block, each with the word before its dot. */
  readonly extensions: readonly { readonly owner: string; readonly name: string }[];
  /** Those of its object literals. */
  readonly keys: ReadonlySet<string>;
  /** As a module or as CommonJS. */
  readonly exports: ReadonlySet<string>;
  /** Every name in its code, those of properties included. */
  readonly names: ReadonlySet<string>;
  /** Variables that it uses and does not define. */
  readonly needs: ReadonlySet<string>;
  /** Those that it uses as it loads, without asking `typeof` whether they exist. */
  readonly needsToLoad: ReadonlySet<string>;
  /** What it asks `typeof` about. */
  readonly probes: ReadonlySet<string>;
  /** What it imports or requires. */
  readonly imports: readonly string[];
  readonly hasModuleSyntax: boolean;
}

/** `text` is a name, a keyword, a punctuator, or the content of a string. */
interface Word {
  readonly kind: 'name' | 'string' | 'other';
  readonly text: string;
}

const MAX_RESTARTS = 200;
const MAX_PARAMETERS = 20;
const NOTHING: Word = { kind: 'other', text: '' };
const DECLARERS = new Set(['function', 'class', 'var', 'let', 'const', 'enum']);
const GLOBAL_OBJECTS = new Set(['window', 'globalThis', 'self', 'global']);

/** Goes on after what is no JavaScript, such as TypeScript's `a! / b`. Whatever compiles the file reports mistakes. */
function* wordsOf(source: string): Generator<Word> {
  for (let rest = source, restarts = 0; rest !== '' && restarts <= MAX_RESTARTS; restarts++) {
    try {
      for (const token of tokenizer(rest, { ecmaVersion: 'latest' })) {
        const { type, value } = token as Token & { value?: string };
        if (type === tokTypes.name) yield { kind: 'name', text: value ?? '' };
        else if (type === tokTypes.string) yield { kind: 'string', text: value ?? '' };
        else yield { kind: 'other', text: type === tokTypes.eq ? '=' : type.label };
      }
      break;
    } catch (error) {
      if (!(error instanceof SyntaxError && 'pos' in error)) throw error;
      rest = rest.slice(Math.max(1, Number(error.pos)));
    }
  }
  yield NOTHING;
}

const codeIn = ({ kind, text }: Word) => (kind === 'string' ? '' : text);

/** Gives `a['b']` as `a.b`. Code for Closure Compiler exports its functions in that way. */
function* withDots(words: Iterable<Word>): Generator<Word> {
  const held: Word[] = [];
  for (const word of words) {
    const [owner = NOTHING, open = NOTHING, key = NOTHING] = held;
    const isOwner = owner.kind === 'name' || codeIn(owner) === 'this';
    if (isOwner && codeIn(open) === '[' && key.kind === 'string' && codeIn(word) === ']')
      held.splice(1, 2, { kind: 'other', text: '.' }, { kind: 'name', text: key.text });
    else if (held.push(word) > 3) yield held.shift() ?? NOTHING;
  }
  yield* held;
}

class Scanner {
  readonly declares = new Set<string>();
  readonly exports = new Set<string>();
  readonly names = new Set<string>();
  readonly imports: string[] = [];
  readonly attaches = new Set<string>();
  readonly keys = new Set<string>();
  readonly extensions: { owner: string; name: string }[] = [];
  readonly globals = new Set<string>();
  readonly assigned = new Set<string>();
  readonly locals = new Set<string>();
  readonly used = new Set<string>();
  readonly usedAtTop = new Set<string>();
  readonly probed = new Set<string>();
  hasModuleSyntax = false;
  /** The last two words, latest first. */
  private readonly past: string[] = [];
  /** The brackets that are open. */
  private readonly open: ('block' | 'exports' | 'parameters' | 'group')[] = [];
  /** The names since the last "(", which an arrow would make parameters. */
  private bracketed: string[] = [];
  private blocks = 0;
  private isExporting = false;

  take(word: Word, next: string): void {
    const { past } = this;
    const isProperty = past[0] === '.' || past[0] === '?.';
    if (word.kind === 'string') {
      const loader = past[0] === '(' ? past[1] : past[0];
      if (loader === 'from' || loader === 'import' || loader === 'require')
        this.imports.push(word.text);
      if (this.open.at(-1) === 'exports' && next === ':') {
        this.names.add(word.text);
        this.exports.add(word.text);
      }
    } else if (word.kind === 'name') {
      this.names.add(word.text);
      if (isProperty) this.takeProperty(word.text, next);
      else this.takeName(word.text, next);
    } else if (!isProperty || word.text === '(' || word.text === '[') {
      this.takeOther(word.text, next);
    }
    if (this.open.length === 0 && DECLARERS.has(codeIn(word)))
      this.isExporting = past[past[0] === 'async' || past[0] === 'default' ? 1 : 0] === 'export';
    past.unshift(codeIn(word));
    past.length = Math.min(past.length, 2);
  }

  private takeProperty(name: string, next: string): void {
    if (next !== '=') return;
    const [, owner = ''] = this.past;
    this.attaches.add(name);
    if (this.blocks === 0 || owner === 'prototype') this.extensions.push({ owner, name });
    if (owner === 'exports') this.exports.add(name);
    if (GLOBAL_OBJECTS.has(owner) || (owner === 'this' && this.blocks === 0))
      this.globals.add(name);
  }

  private takeName(name: string, next: string): void {
    const [last = ''] = this.past;
    const inside = this.open.at(-1);
    const isKey = (last === '{' || last === ',') && next === ':';
    if (inside === 'exports' && last !== ':' && next !== 'as') this.exports.add(name);
    if (isKey) return void this.keys.add(name);
    if (inside === 'group' && this.bracketed.length < MAX_PARAMETERS) this.bracketed.push(name);
    // The second is a later variable of one declaration, or a parameter with a default.
    if (DECLARERS.has(last) || ((last === ',' || last === '(') && next === '=')) {
      (inside === undefined ? this.declares : this.locals).add(name);
      if (inside === undefined && this.isExporting) this.exports.add(name);
    } else if (inside === 'parameters' || next === '=>') this.locals.add(name);
    else if (next === '=') this.assigned.add(name);
    else if (last === 'typeof') this.probed.add(name);
    else {
      this.used.add(name);
      if (this.blocks === 0) this.usedAtTop.add(name);
    }
  }

  private takeOther(text: string, next: string): void {
    const { past, open } = this;
    if (text === '{' || text === '${') {
      const lists = past[0] === 'export' || (past[0] === '=' && past[1] === 'exports');
      open.push(lists ? 'exports' : 'block');
      this.blocks++;
    } else if (text === '(' || text === '[') {
      const follows = past[0] === 'function' || past[1] === 'function';
      open.push(text === '(' && follows ? 'parameters' : 'group');
      if (text === '(') this.bracketed = [];
    } else if (text === '}' || text === ')' || text === ']') {
      open.pop();
      if (text === ')' && next === '=>') for (const name of this.bracketed) this.locals.add(name);
      if (text === '}') this.blocks--;
    } else if (text === 'export' || text === 'import') {
      this.hasModuleSyntax ||= open.length === 0 && next !== '(';
    }
  }
}

export function scanText(source: string): Scan {
  const scanner = new Scanner();
  let word = NOTHING;
  for (const next of withDots(wordsOf(source))) {
    scanner.take(word, codeIn(next));
    word = next;
  }
  const { declares, exports, names, imports, hasModuleSyntax, locals, probed } = scanner;
  const assigned = [...scanner.assigned].filter((name) => !locals.has(name));
  const defines = new Set([...declares, ...scanner.globals, ...assigned]);
  const needs = [...scanner.used].filter((name) => !defines.has(name) && !locals.has(name));
  const needsToLoad = needs.filter((name) => scanner.usedAtTop.has(name) && !probed.has(name));
  return {
    declares,
    defines,
    attaches: scanner.attaches,
    extensions: scanner.extensions,
    keys: scanner.keys,
    probes: probed,
    exports,
    names,
    needs: new Set(needs),
    needsToLoad: new Set(needsToLoad),
    imports,
    hasModuleSyntax,
  };
}

const scans = new WeakMap<Uint8Array, Scan>();

export function scan(file: BotFile): Scan {
  const known = scans.get(file.bytes) ?? scanText(textOf(file));
  scans.set(file.bytes, known);
  return known;
}

/** Whether the file has this name in its code. Most files are ruled out without a scan. */
export const mentions = (file: BotFile, name: string) =>
  textOf(file).includes(name) && scan(file).names.has(name);

export const isScript = (path: string) => /\.[cm]?[jt]s$/i.test(path) && !/\.d\.ts$/i.test(path);
export const isTypeScript = (path: string) => /\.[cm]?ts$/i.test(path);

function parsesAsModule(text: string): boolean {
  try {
    parse(text, { ecmaVersion: 'latest', sourceType: 'module' });
    return true;
  } catch {
    return false;
  }
}

/** What the engine takes as a script is one. A module with a mistake stays a module, to be reported as such. */
export function isModule(file: BotFile): boolean {
  const text = textOf(file);
  if (!/\b(import|export)\b/.test(text) || parsesAsScript(text)) return false;
  return scan(file).hasModuleSyntax || parsesAsModule(text);
}

/** Whether it cannot load without another of the bot's files that it asks `require` for. */
export const requiresOwnFiles = (file: BotFile) =>
  textOf(file).includes('require') &&
  scan(file).needsToLoad.has('require') &&
  scan(file).imports.some((name) => name.startsWith('.'));

/** Whether it has a `return` outside any function. */
export function isFunctionBody(file: BotFile): boolean {
  const text = textOf(file);
  if (!/\breturn\b/.test(text) || parsesAsScript(text)) return false;
  if (parsesAsScript(`(function () {${text}\n})`)) return true;
  // Types, or a mistake, keep the engine from telling.
  return /^return\b/m.test(text);
}
