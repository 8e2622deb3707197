// Build scripts hold the names of users' files, which reach a shell only through here.

export const quote = (word: string) => `'${word.replaceAll("'", String.raw`'\''`)}'`;

/** No program takes it for an option. */
export const pathWord = (file: string) => quote(`./${file}`);

export const pathWords = (files: readonly string[]) => files.map(pathWord).join(' ');

/** Writes one of our own texts into the build's TMPDIR. */
export const writeTemporary = (name: string, text: string) =>
  `printf %s ${quote(text)} > "$TMPDIR/${name}"`;

export const lines = (...commands: readonly string[]) => commands.join('\n');

/** Ends the build with these words. */
export const fail = (message: string) => `{ printf '%s\\n' ${quote(message)}; exit 1; }`;
