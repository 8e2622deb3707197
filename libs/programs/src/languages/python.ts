import { textOf } from '../bots/files.ts';
import checker from './check-python.py?raw';
import { aliasOf, mainOf, type Recipe } from './recipe.ts';
import { lines, pathWord, writeTemporary } from './shell.ts';
import { captures } from './sources.ts';

export const python: Recipe = {
  starts: ({ path }) => !path.endsWith('__init__.py'),
  imports: (file) =>
    captures(textOf(file), /^[ \t]*(?:from|import)[ \t]+([\w., ]+)/gm).flatMap((names) =>
      // What is taken from a module is no module, but what is taken from a package may be.
      names.replace(/ as \w+/g, '').split(/\W+/),
    ),
  script: (bot) =>
    lines(
      writeTemporary('check-python.py', checker),
      `python3 "$TMPDIR/check-python.py" ${pathWord(mainOf(bot))}`,
    ),
  launch: (bot) => ({ command: ['python3', `./${mainOf(bot)}`], alias: aliasOf(mainOf(bot)) }),
};
