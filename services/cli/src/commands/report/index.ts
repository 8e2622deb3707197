import { allPages, type Page, type PageQuery, type Seeds } from '@ludus/contracts';
import type { PlaceFlags } from '../../flags.ts';
import { writeHtmlFile } from '../../html-file.ts';
import { readSettings } from '../../../../../libs/ludus/src/settings.ts';
import { print, printJson } from '../../terminal.ts';
import { closingOf } from '../../tune/closing.ts';
import { withWorkspace } from '../../../../../libs/ludus/src/workspace.ts';
import { givenOrLatest } from '../evaluations/index.ts';

async function whole<Item>(fetchPage: (query: PageQuery) => Promise<Page<Item>>): Promise<Item[]> {
  const items = [];
  for await (const page of allPages(fetchPage)) items.push(...page);
  return items;
}

/** The page is made to be passed on, so it holds neither members' names nor a seed that its owner chose. */
function toHandRound(report: object, { seedRule }: Seeds): object {
  const withhold = (key: string, value: unknown) => {
    if (key === 'owner' && typeof value === 'string') return undefined;
    return key === 'seed' && seedRule === 'given' ? null : value;
  };
  return JSON.parse(JSON.stringify(report, withhold)) as object;
}

export function report(
  given: string | undefined,
  flags: PlaceFlags & { html: string },
): Promise<void> {
  return withWorkspace(readSettings(flags), 'read', async ({ api }) => {
    const id = await givenOrLatest(api, given);
    const evaluation = await api.getEvaluation(id);
    const verdicts = await whole((query) => api.listVerdicts(id, query));
    const closing = await closingOf(api, evaluation);
    const latest = closing ?? evaluation;
    const data = {
      evaluation,
      closing,
      verdicts,
      regressions: latest.summary.comparison?.opponents && {
        items: await whole((query) => api.listRegressions(latest.id, query)),
        next: null,
      },
    };
    writeHtmlFile(flags.html, 'report', toHandRound(data, evaluation.spec));
    if (flags.json) printJson({ evaluation: id, html: flags.html });
    else print(`Wrote the report on evaluation ${id} to ${flags.html}`);
  });
}
