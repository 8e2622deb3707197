// Which of a folder's scripts are the bot that plays in an isolate. docs/reference/bots.md gives the rules in words.

import { InputError, type BotFile } from '@ludus/contracts';
import type { Framework, FunctionTransport } from '@ludus/match';
import {
  captures,
  codeOf,
  isAside,
  isThirdParty,
  narrow,
  quoted,
  stemOf,
} from '../languages/sources.ts';
import { findPage, frameworkTest, isEngine, isRemote, type Page } from './page.ts';
import {
  isFunctionBody,
  isModule,
  isScript,
  isTypeScript,
  mentions,
  requiresOwnFiles,
  scan,
  scanText,
} from './scan.ts';
import { inLoadOrder, isNamedAsTest, unmetNeeds, withHelpers, withNeeds } from './script-needs.ts';

export interface IsolateFiles {
  readonly files: string[];
  /** The page that gave several files their order. */
  readonly page?: string;
}

const LIST_FILES = 'list "files" in bot.yaml';
/** A script that needs one of these to load is for a browser, Node.js or a test runner. */
const HOST_GLOBALS = ['document', '$', 'jQuery', 'require', 'process', 'describe', 'it', 'test'];

const pathsOf = (files: readonly BotFile[]) => files.map((file) => file.path);
const isOwnScript = ({ path }: BotFile) => isScript(path) && !isThirdParty(path);
const standsAlone = (file: BotFile) => isModule(file) || requiresOwnFiles(file);

function isForAnotherHost(file: BotFile, { framework }: FunctionTransport): boolean {
  const absent = framework ? [...HOST_GLOBALS, ...framework.absentGlobals] : HOST_GLOBALS;
  const used = absent.filter((name) => mentions(file, name));
  // One that asks where it runs is written for several hosts.
  return (
    used.some((name) => scan(file).needsToLoad.has(name)) &&
    !used.some((name) => scan(file).probes.has(name))
  );
}

/** It stands in for the game, as in a test. A helper may have a `trace` or a `WIDTH` of its own. */
function isMock(file: BotFile, { framework }: FunctionTransport): boolean {
  const { apiGlobals = [], engineDefines = [] } = framework ?? {};
  const telling = isNamedAsTest(file) ? apiGlobals : engineDefines;
  return telling.some((name) => mentions(file, name) && scan(file).defines.has(name));
}

/** The scripts that could each be the whole bot. */
function botsAmong(scripts: readonly BotFile[], transport: FunctionTransport): BotFile[] {
  const [name] = transport.entryPoints;
  const bots = scripts.filter(
    (file) =>
      (mentions(file, name) && (scan(file).defines.has(name) || scan(file).exports.has(name))) ||
      (transport.bodyParameters !== undefined && isFunctionBody(file)),
  );
  // A module that only passes another's function on is the same bot.
  const passedOn = bots
    .filter((file) => isModule(file) && !scan(file).declares.has(name))
    .flatMap((file) => scan(file).imports.map(stemOf));
  const typed = bots.filter((file) => isTypeScript(file.path)).map((file) => stemOf(file.path));
  return [
    ...narrow(bots, [
      (file) => !passedOn.includes(stemOf(file.path)),
      (file) => isTypeScript(file.path) || !typed.includes(stemOf(file.path)),
    ]),
  ];
}

function askWhich(bots: readonly BotFile[], transport: FunctionTransport): InputError {
  const [name] = transport.entryPoints;
  const what = transport.bodyParameters ? 'there is a whole bot' : `${name} is defined`;
  return new InputError(
    `${what} in each of ${quoted(pathsOf(bots))}: ${LIST_FILES}, or give the one file if that is all of it`,
  );
}

const isSample = (file: BotFile, { sampleNames }: Framework) =>
  scan(file).names.size <= sampleNames.length &&
  [...scan(file).names].every((name) => sampleNames.includes(name));

function filesOfPage(
  page: Page,
  files: readonly BotFile[],
  transport: FunctionTransport,
  framework: Framework,
): IsolateFiles {
  const refuse = (problem: string) => new InputError(`${page.path} ${problem}`);
  const isFrameworks = frameworkTest(files, framework);
  const own = page.scripts.filter((file) => !isFrameworks(file.path));
  const [name] = transport.entryPoints;
  const bots = botsAmong(own, transport);
  const [bot = own.find((file) => mentions(file, name)), rival] = bots;
  const inline = scanText(page.inline);
  if (inline.defines.has(name))
    throw refuse(`has ${name} in the page itself: move it to a file that the page loads`);
  if (rival) {
    throw refuse(
      `loads several bots, ${quoted(pathsOf(bots))}: ${LIST_FILES}, with the one to play after any scripts that it needs. Besides the framework, the page loads ${quoted(pathsOf(own))}`,
    );
  }
  const lacking = page.missing.filter((address) => !bot || isRemote(address));
  if (lacking.length > 0) {
    const scripts = files.filter(isOwnScript);
    const sources = bot ? [] : botsAmong(scripts, transport).filter(({ path }) => !isAside(path));
    const hint = sources.length > 0 ? `. ${name} is defined in ${quoted(pathsOf(sources))}` : '';
    throw refuse(
      `loads ${quoted(lacking)}, which the bot does not have: build or download that into its folder, or ${LIST_FILES}${hint}`,
    );
  }
  if (!bot) throw refuse(`loads no script that defines ${name}: ${LIST_FILES}`);

  // An author who never ran the page has left it as it came, and so has one who keeps a copy in a subfolder.
  const isSuspect = (file: BotFile) =>
    isSample(bot, framework) || (page.path.includes('/') && !file.path.includes('/'));
  const unloaded = files.filter(
    (file) =>
      isOwnScript(file) && !page.scripts.includes(file) && !isAside(file.path) && isSuspect(file),
  );
  const others = botsAmong(unloaded, transport).filter((file) => !isSample(file, framework));
  if (others.length > 0) throw askWhich([bot, ...others], transport);
  if (isModule(bot)) return { files: [bot.path] };

  const spare = page.scripts.filter(
    (file) => own.includes(file) || framework.borrowable.test(file.path),
  );
  const sure = own.filter((file) => file === bot || !isForAnotherHost(file, transport));
  const kept = withHelpers(sure, spare, framework);
  // A browser passes over a script that is missing, and so does Ludus if the bot can do without it.
  const [unmet] = page.missing.length > 0 ? unmetNeeds([...kept], framework) : [];
  if (unmet !== undefined)
    throw refuse(
      `loads ${quoted(page.missing)}, which the bot does not have, and nothing defines ${unmet}: add that to its folder, or ${LIST_FILES}`,
    );
  const shared = [...inline.defines].find((global) =>
    [...kept].some((file) => scan(file).needs.has(global) || scan(file).declares.has(global)),
  );
  if (shared !== undefined)
    throw refuse(`sets ${shared} in the page itself: move that to a file that the page loads`);
  const ordered = pathsOf(page.scripts.filter((file) => kept.has(file)));
  return { files: ordered, ...(ordered.length > 1 && { page: page.path }) };
}

const DEFINITION =
  /\b(?:function\s+|class\s+|(?:var|let|const)\s+(?=[\w$]+\s*=\s*(?:function\b|\{\s*[\w$'"])))([\w$]+)/g;

/** Of two versions of a function or an object, only the files' names would say which one plays. */
function refuseRedefinition(scripts: Iterable<BotFile>): void {
  const homes = new Map<string, string>();
  for (const file of scripts) {
    for (const name of new Set(captures(codeOf(file), DEFINITION))) {
      if (!scan(file).declares.has(name)) continue;
      const home = homes.get(name);
      if (home !== undefined)
        throw new InputError(
          `${name} is defined in both "${home}" and "${file.path}": ${LIST_FILES}, with the scripts that play in their order`,
        );
      homes.set(name, file.path);
    }
  }
}

function filesAtTop(files: readonly BotFile[], transport: FunctionTransport): BotFile[] {
  const { framework, entryPoints, bodyParameters } = transport;
  const all = files.filter(isOwnScript);
  const top = all.filter(({ path }) => !path.includes('/'));
  if (all.length === 1 && top.length === 1) return top;

  const candidates = botsAmong(top, transport);
  const isMain = (file: BotFile) => stemOf(file.path).toLowerCase() === framework?.mainStem;
  const bots = candidates.some(isMain)
    ? candidates.filter((file) => isMain(file) || !isAside(file.path))
    : candidates;
  const [bot, rival] = bots;
  if (rival) throw askWhich(bots, transport);
  if (!bot && !top.some((file) => mentions(file, entryPoints[0]))) {
    const deeper = botsAmong(all, transport);
    if (deeper.length > 0)
      throw new InputError(
        `no script at the top of its folder defines ${entryPoints[0]}. To play ${deeper.length > 1 ? 'one of ' : ''}${quoted(pathsOf(deeper))}, ${LIST_FILES}, with that one after any scripts that it needs`,
      );
  }
  if (bot && standsAlone(bot)) return [bot];

  const isFrameworks = framework ? frameworkTest(top, framework) : () => false;
  const helpers = top.filter(
    (file) => !candidates.includes(file) && !isFrameworks(file.path) && !isMock(file, transport),
  );
  if (!bot && helpers.length === 0 && all.length > 0) {
    const body = bodyParameters ? ', or is a body for it with a "return"' : '';
    throw new InputError(
      `none of its scripts defines ${entryPoints[0]}${body}: give the bot's function that name, and ${LIST_FILES}. It has ${quoted(pathsOf(all))}`,
    );
  }
  if (!bot) return helpers;
  // The framework loads that file alone, so the others count only if it cannot do without them.
  if (isMain(bot)) {
    const needed = withHelpers([bot], helpers, framework);
    const needs = new Set([...needed].flatMap((file) => [...scan(file).needs]));
    if (needed.size > 1)
      refuseRedefinition(
        helpers.filter((file) => [...scan(file).declares].some((name) => needs.has(name))),
      );
    return inLoadOrder([...helpers.filter((file) => needed.has(file)), bot]);
  }
  const fit = helpers.filter((file) => !isForAnotherHost(file, transport));
  const kept = withHelpers([bot, ...fit], helpers, framework);
  const ordered = top.filter((file) => kept.has(file));
  if (ordered.length > 1) refuseRedefinition(ordered);
  // Nothing runs after a body's `return`.
  return bodyParameters && isFunctionBody(bot)
    ? [...ordered.filter((file) => file !== bot), bot]
    : ordered;
}

/** Throws an InputError where more than one bot could be meant. */
export function findIsolateFiles(
  files: readonly BotFile[],
  transport: FunctionTransport,
): IsolateFiles {
  const { framework } = transport;
  const page = framework && findPage(files, framework);
  return framework && page
    ? filesOfPage(page, files, transport, framework)
    : { files: pathsOf(filesAtTop(files, transport)) };
}

/** Such a call is made for its effect. One for an opponent's move has its result used. */
const CALL_ON_ITS_OWN_LINE = /^[ \t]*([\w$]+(?:\.[\w$]+)?)[ \t]*\(/gm;
const DECLARATION = /\bfunction\s+[\w$]+/g;

/**
 * A fork may have changed the framework's game to prepare things for its bots. Ludus plays by its own
 * rules, so such a bot would play without them, and be rated as worse than it is.
 */
export function refuseChangedEngine(
  files: readonly BotFile[],
  playing: readonly string[],
  { framework, entryPoints }: FunctionTransport,
): void {
  if (!framework || playing.length < 2) return;
  const scripts = files.filter(({ path }) => playing.includes(path));
  const bots = scripts.filter((file) => scan(file).defines.has(entryPoints[0]));
  // An opponent's script may assign to a name that the bot happens to use too.
  const needed = [...withNeeds(bots, scripts, framework, ['declares'])];
  const helpers = needed.filter(
    (file) => !bots.includes(file) && !framework.borrowable.test(file.path),
  );
  if (helpers.length === 0) return;
  const ownCode = needed.map(codeOf).join('\n').replace(DECLARATION, '');

  for (const engine of files) {
    if (isThirdParty(engine.path) || scripts.includes(engine) || !isEngine(engine, framework))
      continue;
    const isLost = (callee: string) => {
      const [name = ''] = callee.split('.');
      return (
        !entryPoints.includes(name) &&
        scan(engine).needs.has(name) &&
        helpers.some((file) => scan(file).declares.has(name)) &&
        !ownCode.includes(`${callee}(`)
      );
    };
    const lost = [...new Set(captures(codeOf(engine), CALL_ON_ITS_OWN_LINE))].filter(isLost);
    if (lost.length > 0)
      throw new InputError(
        `${engine.path} calls ${quoted(lost)} for the bot, and Ludus calls only ${entryPoints.join(' and ')}: make those calls from there, or take them out of that file if the bot can do without`,
      );
  }
}
