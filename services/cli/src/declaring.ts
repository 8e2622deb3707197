export const BOT_FORMS =
  'a file, a folder, an archive, an http(s):// URL, builtin:NAME or a registered NAME[@VERSION]; NAME=BOT renames it';

/** An action that calls the function of this name in a module, so that no command pays for another's libraries. */
export function lazily<Name extends string>(
  load: () => Promise<Record<Name, (...args: never[]) => void | Promise<void>>>,
  name: Name,
) {
  return async (...args: unknown[]) => (await load())[name](...(args as never[]));
}
