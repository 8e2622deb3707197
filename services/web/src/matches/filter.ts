import { FAULT_FILTERS, RESULT_FILTERS, type MatchQuery } from '@ludus/contracts';

export type Filter = Pick<
  MatchQuery,
  'bot' | 'opponent' | 'result' | 'fault' | 'pairing' | 'counted'
>;

/** What makes no sense is left out, so that the controls always show what is listed. */
export function parseFilter(search: URLSearchParams): Filter {
  const text = (name: string) => [search.get(name) ?? ''].find(Boolean);
  const bot = text('bot');
  return {
    bot,
    opponent: text('opponent'),
    result: RESULT_FILTERS.find((result) => bot !== undefined && result === text('result')),
    fault: FAULT_FILTERS.find((fault) => fault === text('fault')),
    pairing: /^\d{1,9}$/.test(text('pairing') ?? '') ? Number(text('pairing')) : undefined,
    counted: text('counted') === 'false' ? false : undefined,
  };
}
