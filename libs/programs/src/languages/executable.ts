import { InputError } from '@ludus/contracts';
import { platformOf } from './binaries.ts';
import { isLinkable, launchFile, mainFileOf, mainOf, type Recipe } from './recipe.ts';
import { fail, pathWord, quote } from './shell.ts';
import { interpreterOf } from './sources.ts';

export const requireProgram = (program: string) =>
  `command -v -- ${quote(program)} > /dev/null || [ -f ${pathWord(program)} ] || ${fail(`${program}: no such program`)}`;

export const executable: Recipe = {
  starts: (file) => !isLinkable(file.path) && !/\.dll$/i.test(file.path),
  script(bot) {
    const main = mainFileOf(bot);
    const interpreter = main && interpreterOf(main);
    if (interpreter !== undefined) return requireProgram(interpreter);
    if (!main || !platformOf(main))
      throw new InputError(`"${mainOf(bot)}" is no Linux program, and has no #! line`);
    return `! ldd ${pathWord(main.path)} 2>&1 | grep -E '=> not found|version .* not found' || exit 1`;
  },
  launch: (bot) => launchFile(mainOf(bot)),
};
