import {
  FAULT_FILTERS,
  RESULT_FILTERS,
  type FaultFilter,
  type MatchQuery,
  type ResultFilter,
} from '@ludus/contracts';

export type Filter = Pick<
  MatchQuery,
  'bot' | 'opponent' | 'result' | 'fault' | 'faults' | 'pairing' | 'counted'
>;

/** What makes no sense is left out, so that the controls always show what is listed. */
export function parseFilter(search: URLSearchParams): Filter {
  const text = (name: string) => [search.get(name) ?? ''].find(Boolean);
  const bot = text('bot');
  const fault = FAULT_FILTERS.find((kind) => kind === text('fault'));
  return {
    bot,
    opponent: text('opponent'),
    result: RESULT_FILTERS.find((result) => bot !== undefined && result === text('result')),
    fault,
    faults: !fault && text('faults') === 'true' ? true : undefined,
    pairing: /^\d{1,9}$/.test(text('pairing') ?? '') ? Number(text('pairing')) : undefined,
    counted: text('counted') === 'false' ? false : undefined,
  };
}

export const FAULT_DEEDS: Record<FaultFilter, string> = {
  any: 'had a fault',
  timeout: 'ran out of time',
  memory: 'ran out of memory',
  crash: 'crashed',
  illegal: 'made an illegal move',
};

/** Among more than two seats, a result is that of one seat beside one other, and says nothing of who came first. */
export function describeResult(result: ResultFilter, rival: string | undefined, seats: number) {
  if (seats <= 2) return { win: 'won', draw: 'drew', loss: 'lost' }[result];
  const place = { win: 'above', draw: 'level with', loss: 'below' }[result];
  return `ranked ${place} ${rival ?? 'another bot'}`;
}

/** What holds in every match that a filter keeps, such as "alice lost and crashed, and bob played". */
export function describeFilter(filter: Filter, seats: number): string {
  const { bot, opponent, result, fault, faults } = filter;
  const deeds = [
    result && describeResult(result, opponent, seats),
    fault && FAULT_DEEDS[fault],
  ].filter(Boolean);
  return [
    bot !== undefined && `${bot} ${deeds.join(' and ') || 'played'}`,
    opponent !== undefined && !(result && seats > 2) && `${opponent} played`,
    bot === undefined && fault && `any bot ${FAULT_DEEDS[fault]}`,
    faults && `any bot ${FAULT_DEEDS.any}`,
  ]
    .filter(Boolean)
    .join(', and ');
}
