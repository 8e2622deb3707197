import type { Ludus, PastMatch } from '@ludus/ludus';
import { asText, shellWord } from '@ludus/ludus/text';
import type { Library } from '../../flags.ts';
import { EXIT, onInterrupt, tell } from '../../terminal.ts';

export interface DebugFlags {
  readonly under?: string;
  readonly timeLimit: boolean;
}

/** A debugger needs the very bytes. A terminal gets them escaped, since a referee may pass on an opponent's words. */
export async function printInput(ludus: Ludus, library: Library, stored: PastMatch, bot: string) {
  const { bytes, command, environment } = await library.readProcessInput(ludus, stored, bot);
  const variables = Object.entries(environment).map(
    ([name, value]) => `${name}=${shellWord(value)}`,
  );
  tell(`It was started as: ${[...variables, ...command.map(shellWord)].join(' ')}`);
  const shown = process.stdout.isTTY ? asText(bytes.toString()) : bytes;
  await new Promise((resolve) => process.stdout.write(shown, resolve));
}

/** What `verifyMatch` takes for these flags. With no limit a match may never end, so Ctrl-C must stop it cleanly. */
export function startDebugging({ under, timeLimit }: DebugFlags) {
  if (under === undefined && timeLimit) return {};
  const interruption = new AbortController();
  onInterrupt(() => interruption.abort());
  const onFailure = (how: string) => {
    tell(`The command of --under ${how}`);
    process.exitCode = EXIT.no;
  };
  const onOutput = (text: string) => void process.stderr.write(asText(text));
  return {
    untimed: true,
    wrapper: under === undefined ? undefined : { command: under, onOutput, onFailure },
    signal: interruption.signal,
  };
}
