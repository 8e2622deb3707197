// Which scripts another cannot do without, where all share one global scope.

import type { BotFile } from '@ludus/contracts';
import type { Framework } from '@ludus/match';
import { runInNewContext } from 'node:vm';
import { scan } from './scan.ts';

type Giving = 'defines' | 'declares' | 'attaches';

export const isNamedAsTest = ({ path }: BotFile) =>
  /(?<![a-z])(test|spec|mock|stub)s?(?![a-z])/i.test(path);

let ofLanguage: readonly string[] | undefined;

/** A bot has these from Ludus, so a script that defines one is a mock, and no helper. */
function providedBy(framework: Framework | undefined): string[] {
  ofLanguage ??= [...(runInNewContext('Object.getOwnPropertyNames(globalThis)') as string[])];
  return [...ofLanguage, ...(framework?.apiGlobals ?? [])];
}

/** By each name, the first of the files that gives it. */
function sourcesIn(files: readonly BotFile[], how: Giving): Map<string, BotFile> {
  const sources = new Map<string, BotFile>();
  for (const file of files.toReversed())
    for (const name of scan(file)[how]) sources.set(name, file);
  return sources;
}

/** `chosen`, and those of `others` that give what it needs, or what they need in turn. The ways are tried in order. */
export function withNeeds(
  chosen: readonly BotFile[],
  others: readonly BotFile[],
  framework: Framework | undefined,
  ways: readonly Giving[] = ['defines', 'attaches'],
): Set<BotFile> {
  const kept = new Set(chosen);
  if (others.every((file) => kept.has(file))) return kept;
  const defined = new Set([
    ...providedBy(framework),
    ...chosen.flatMap((file) => [...scan(file).defines]),
  ]);
  const sources = ways.map((how) => sourcesIn(others, how));
  // A set's iterator also visits what is added on the way.
  for (const file of kept) {
    for (const name of scan(file).needs) {
      const source = !defined.has(name) && sources.find((each) => each.has(name))?.get(name);
      if (!source || kept.has(source)) continue;
      kept.add(source);
      for (const other of scan(source).defines) defined.add(other);
    }
  }
  return kept;
}

/** Those of `others` that add what `files` use and lack to an object of theirs, or to a prototype. */
function extensionsOf(files: readonly BotFile[], others: readonly BotFile[]): BotFile[] {
  const all = (...parts: ('declares' | 'names' | 'attaches' | 'keys')[]) =>
    new Set(parts.flatMap((part) => files.flatMap((file) => [...scan(file)[part]])));
  const owners = all('declares').add('prototype');
  const [used, present] = [all('names'), all('attaches', 'keys')];
  return others.filter(
    (file) =>
      !isNamedAsTest(file) &&
      scan(file).extensions.some(
        ({ owner, name }) => owners.has(owner) && used.has(name) && !present.has(name),
      ),
  );
}

/** `chosen`, with all of `others` that it cannot do without. */
export function withHelpers(
  chosen: readonly BotFile[],
  others: readonly BotFile[],
  framework: Framework | undefined,
): Set<BotFile> {
  const needed = withNeeds(chosen, others, framework);
  const rest = others.filter((file) => !needed.has(file));
  if (rest.length === 0) return needed;
  return withNeeds([...needed, ...extensionsOf([...needed], rest)], rest, framework);
}

/** What these use, and neither they nor Ludus define. */
export function unmetNeeds(files: readonly BotFile[], framework: Framework): string[] {
  const known = new Set([
    ...providedBy(framework),
    ...framework.absentGlobals,
    ...files.flatMap((file) => [...scan(file).defines, ...scan(file).probes]),
  ]);
  return files.flatMap((file) => [...scan(file).needs].filter((name) => !known.has(name)));
}

/** Each after those that it needs as it loads, and otherwise as they are given. */
export function inLoadOrder(files: readonly BotFile[]): BotFile[] {
  const sources = sourcesIn(files, 'defines');
  const [seen, ordered] = [new Set<BotFile>(), new Set<BotFile>()];
  const load = (file: BotFile | undefined) => {
    if (!file || seen.has(file)) return;
    seen.add(file);
    for (const name of scan(file).needsToLoad) load(sources.get(name));
    ordered.add(file);
  };
  files.forEach(load);
  return [...ordered];
}
