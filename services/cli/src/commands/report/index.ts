import type { Command } from 'commander';
import { LATEST, withLudus, withPlace } from '../../flags.ts';
import { printEither } from '../../terminal.ts';
import { writeHtmlFile } from '../../views/html-file.ts';

const writePage = withLudus<{ evaluation?: string; html: string; owners: boolean }>(
  async (ludus, input, library) => {
    const { html } = input;
    const id = await library.givenOrLatest(ludus, input.evaluation);
    writeHtmlFile(html, 'report', await library.readReportPage(ludus, id, input.owners));
    printEither(input, { evaluation: id, html }, `Wrote the report on evaluation ${id} to ${html}`);
  },
);

export function addReport(program: Command): void {
  withPlace(program.command('report'))
    .description("write an evaluation's results as one page that opens with no server")
    .argument('[evaluation]', LATEST)
    .requiredOption('--html <file>', 'where to write it')
    .option('--no-owners', "for an admin: leave out the members' names")
    .action(writePage);
}
