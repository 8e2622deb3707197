import { describeOrigin } from '@ludus/format';
import type { BotDiff } from '@ludus/ludus';
import { asLine, table } from '@ludus/ludus/text';
import { withLudus } from '../../flags.ts';
import { printEither } from '../../terminal.ts';

const OMISSIONS = {
  binary: 'a binary file',
  large: 'too much to show',
  encoding: 'only its line endings or encoding',
  empty: 'an empty file',
};

function diffLines({ from, to, settings, files }: BotDiff): string[] {
  const sides = Object.entries({ From: from, To: to }).map(([label, { bot, origin }]) => [
    label,
    bot,
    describeOrigin(origin),
  ]);
  const rows = settings.map((setting) => [setting.name, setting.from ?? '-', setting.to ?? '-']);
  const sections = [
    ...(rows.length > 0 ? [table('l', [['Setting', 'From', 'To'], ...rows])] : []),
    ...files.map(({ path, change, patch = '', omitted }) =>
      omitted ? `${asLine(path)} was ${change}: ${OMISSIONS[omitted]}` : patch.slice(0, -1),
    ),
  ];
  if (sections.length === 0) sections.push('They have the same files and settings');
  return [table('l', sides), ...sections.flatMap((section) => ['', section])];
}

export const diff = withLudus<{ game: string; bot: string; other?: string }>(
  async (ludus, input, library) => {
    const found = await library.diffBots(ludus, input);
    printEither(input, found, ...diffLines(found));
  },
);
