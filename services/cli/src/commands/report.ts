import { allPages, type Page, type PageQuery } from '@ludus/contracts';
import type { PlaceFlags } from '../flags.ts';
import { writeHtmlFile } from '../html-file.ts';
import { readSettings } from '../settings.ts';
import { print, printJson } from '../terminal.ts';
import { withWorkspace } from '../workspace.ts';
import { givenOrLatest } from './evaluations.ts';

async function whole<Item>(fetchPage: (query: PageQuery) => Promise<Page<Item>>): Promise<Item[]> {
  const items = [];
  for await (const page of allPages(fetchPage)) items.push(...page);
  return items;
}

export function report(
  given: string | undefined,
  flags: PlaceFlags & { html: string },
): Promise<void> {
  return withWorkspace(readSettings(flags), 'read', async ({ api }) => {
    const id = await givenOrLatest(api, given);
    const evaluation = await api.getEvaluation(id);
    const verdicts = await whole((query) => api.listVerdicts(id, query));
    writeHtmlFile(flags.html, 'report', {
      evaluation,
      // The page is made to be handed round, and members' names are for admins alone.
      verdicts: verdicts.map((verdict) => ({ ...verdict, owner: undefined })),
      regressions: evaluation.summary.comparison?.opponents && {
        items: await whole((query) => api.listRegressions(id, query)),
        next: null,
      },
    });
    if (flags.json) printJson({ evaluation: id, html: flags.html });
    else print(`Wrote the report on evaluation ${id} to ${flags.html}`);
  });
}
