// A fork of a game's original framework has a page, whose script tags say which files its author ran.

import { InputError, type BotFile } from '@ludus/contracts';
import type { Framework } from '@ludus/match';
import { Parser } from 'htmlparser2';
import path from 'node:path/posix';
import { isThirdParty, shallowest } from '../languages/sources.ts';
import { isScript, mentions, scan } from './scan.ts';
import { textOf } from './files.ts';

export interface Page {
  readonly path: string;
  /** The files that it loads, in order. */
  readonly scripts: readonly BotFile[];
  /** What it loads that is neither among the files nor the framework's. */
  readonly missing: readonly string[];
  /** The code that is written in the page itself. */
  readonly inline: string;
}

const RUNNABLE_TYPE = /^(|module|(text|application)\/(x-)?(java|ecma)script)$/i;
const ELSEWHERE = /^([a-z][a-z\d+.-]*:|\/\/)/i;

export const isRemote = (address: string) => ELSEWHERE.test(address);

function scriptTagsIn(page: BotFile): { addresses: string[]; inline: string } {
  const [now, deferred]: [string[], string[]] = [[], []];
  let inline = '';
  let isInline = false;
  new Parser({
    onopentag(name, { src, type = '', defer }) {
      if (name !== 'script' || !RUNNABLE_TYPE.test(type.trim())) return;
      isInline = src === undefined;
      if (src) (defer !== undefined || type === 'module' ? deferred : now).push(src.trim());
    },
    ontext(text) {
      if (isInline) inline += text;
    },
    onclosetag() {
      if (isInline) inline += '\n;';
      isInline = false;
    },
  }).end(textOf(page));
  return { addresses: [...now, ...deferred], inline };
}

function pathOf(page: BotFile, address: string): string {
  const plain = address.replace(/[?#].*/s, '').replaceAll('\\', '/');
  const from = plain.startsWith('/') ? '.' : path.dirname(page.path);
  try {
    return path.join(from, decodeURIComponent(plain)).normalize('NFC');
  } catch {
    // A browser takes a stray percent sign for itself.
    return path.join(from, plain);
  }
}

/** The script that holds the game itself, and would put its own API in place of ours. */
export const isEngine = (file: BotFile, { engineDefines }: Framework) =>
  isScript(file.path) &&
  engineDefines.every((name) => mentions(file, name) && scan(file).defines.has(name));

/** A test of whether a path is one of the framework's scripts. A bot may well have a `board.js` of its own. */
export function frameworkTest(files: readonly BotFile[], framework: Framework) {
  const engines = files.filter((file) => !isThirdParty(file.path) && isEngine(file, framework));
  const folders = new Set(engines.map((file) => path.dirname(file.path)));
  return (name: string) => {
    const folder = path.dirname(name);
    const isBeside = folders.has(folder) || `/${folder}`.endsWith(`/${framework.folder}`);
    return (
      engines.some((file) => file.path === name) ||
      framework.libraries.test(path.basename(name)) ||
      (isBeside && framework.scripts.test(path.basename(name)))
    );
  };
}

/** The framework's page: by its name, or failing that by its loading of the game. */
export function findPage(files: readonly BotFile[], framework: Framework): Page | undefined {
  const pages = files.filter((file) => /\.html?$/i.test(file.path) && !isThirdParty(file.path));
  if (pages.length === 0) return undefined;
  const isFrameworks = frameworkTest(files, framework);
  const exact = new Map(files.map((file) => [file.path, file]));
  // The author's file system may not have told letter cases apart.
  const loose = new Map(files.map((file) => [file.path.toLowerCase(), file]));

  const read = (page: BotFile): Page => {
    const { addresses, inline } = scriptTagsIn(page);
    const scripts = new Set<BotFile>();
    const missing = [];
    for (const address of addresses) {
      const name = isRemote(address) ? address : pathOf(page, address);
      const file = exact.get(name) ?? loose.get(name.toLowerCase());
      if (file) scripts.add(file);
      else if (!isFrameworks(name)) missing.push(name);
    }
    return { path: page.path, scripts: [...scripts], missing, inline };
  };

  const named = pages.filter((file) => path.basename(file.path).toLowerCase() === framework.page);
  const found = shallowest(
    named.length > 0
      ? named.map(read)
      : pages.map(read).filter(({ scripts }) => scripts.some((file) => isEngine(file, framework))),
  );
  const ownScripts = ({ scripts }: Page) =>
    scripts.flatMap((file) => (isFrameworks(file.path) ? [] : file.path)).join();
  const [page] = found;
  const rival = page && found.find((other) => ownScripts(other) !== ownScripts(page));
  if (page && rival)
    throw new InputError(
      `"${page.path}" and "${rival.path}" load different scripts: give the folder of one bot, or list "files" in bot.yaml`,
    );
  return page;
}
