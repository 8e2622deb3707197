// The folder of an exported game. What is played is its package, byte for byte: packed again from its sources, a game
// would need all that lay around them, and the same bundler. The other files are for reading.

import { InputError, type BotFile } from '@ludus/contracts';
import path from 'node:path/posix';
import * as z from 'zod';
import { canonicalFiles } from '../bots/files.ts';
import { unpackBot } from '../bots/package.ts';
import { unpackCases, type Case } from './cases.ts';
import { PACKED_GAME_FILE, makeUpload, type WholeGame } from './package.ts';

const SourceMap = z.object({
  sources: z.array(z.string()),
  sourcesContent: z.array(z.string().nullable()),
});

/** No path leads out of the folder, whatever a server has sent. */
const inFolder = (folder: string, files: readonly BotFile[]) =>
  canonicalFiles(files).map((file) => ({ ...file, path: `${folder}/${file.path}` }));

function parseSourceMap(map: string) {
  try {
    return SourceMap.parse(JSON.parse(map));
  } catch {
    throw new InputError("the game's package has no sources that can be read");
  }
}

/** A module that imports from above its own folder goes as much deeper. */
function sourcesIn(map: string): BotFile[] {
  const { sources, sourcesContent } = parseSourceMap(map);
  const stepsUp = (source: string) => source.split('/').filter((step) => step === '..').length;
  const home = 'game/'.repeat(sources.reduce((most, each) => Math.max(most, stepsUp(each)), 0));
  return sources.map((source, index) => ({
    path: path.join('.', home, source),
    bytes: Buffer.from(sourcesContent[index] ?? ''),
  }));
}

/** Files that differed only in their extensions gave their cases one name. */
function filesOfCases(cases: readonly Case[]): BotFile[] {
  const seen = new Set<string>();
  return cases.map(({ name, text }, index) => {
    const stem = seen.has(name.toLowerCase()) ? `${name}.${index}` : name;
    seen.add(name.toLowerCase());
    return { path: `${stem}.txt`, bytes: Buffer.from(text) };
  });
}

export function filesOfGame(game: WholeGame): BotFile[] {
  const { outline, script, parts } = game;
  const referee = outline.referee && parts.get(outline.referee.program);
  const cases = outline.cases && parts.get(outline.cases.hash);
  const builtins = (outline.builtinBots ?? []).map(({ name, file, source }) => ({
    path: name + path.extname(file),
    bytes: Buffer.from(source),
  }));
  return [
    { path: PACKED_GAME_FILE, bytes: makeUpload(game) },
    ...inFolder('source', script?.map ? sourcesIn(script.map) : []),
    ...inFolder('source', referee ? unpackBot(referee).files : []),
    ...inFolder('builtins', builtins),
    ...inFolder('cases', cases ? filesOfCases(unpackCases(cases)) : []),
  ];
}
