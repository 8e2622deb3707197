import { InputError } from './errors.ts';

/** What an installation refuses to exceed, each with the setting that changes it. */
const QUOTA_SETTINGS = {
  botMb: ['LUDUS_MAX_BOT_MB', 100],
  botFiles: ['LUDUS_MAX_BOT_FILES', 20_000],
  matches: ['LUDUS_MAX_MATCHES', 10_000_000],
  bots: ['LUDUS_MAX_BOTS', 1000],
  listLines: ['LUDUS_MAX_LIST_LINES', 1_000_000],
  listLineKb: ['LUDUS_MAX_LIST_LINE_KB', 1024],
  listMb: ['LUDUS_MAX_LIST_MB', 512],
  requestKb: ['LUDUS_MAX_REQUEST_KB', 1024],
  requestDepth: ['LUDUS_MAX_REQUEST_DEPTH', 32],
} as const;

export type Quota = keyof typeof QUOTA_SETTINGS;
export type Quotas = Readonly<Record<Quota, number>>;

export function readQuotas(environment: Readonly<Record<string, string | undefined>>): Quotas {
  const entries = Object.entries(QUOTA_SETTINGS).map(([quota, [setting, standard]]) => {
    const text = environment[setting]?.trim();
    if (text && !/^[1-9]\d{0,8}$/.test(text)) {
      throw new InputError(`${setting} must be a whole number above 0, not "${text}"`);
    }
    return [quota, text ? Number(text) : standard];
  });
  return Object.fromEntries(entries) as Quotas;
}

const EXCESS: Record<Quota, (limit: string) => string> = {
  botMb: (limit) => `a bot's files may take at most ${limit} MB`,
  botFiles: (limit) => `a bot may have at most ${limit} files`,
  matches: (limit) => `an evaluation may have at most ${limit} matches`,
  bots: (limit) => `an evaluation may have at most ${limit} bots`,
  listLines: (limit) => `a list may have at most ${limit} lines`,
  listLineKb: (limit) => `a line of a list may take at most ${limit} KB`,
  listMb: (limit) => `a list may take at most ${limit} MB`,
  requestKb: (limit) => `a JSON request may take at most ${limit} KB`,
  requestDepth: (limit) => `a JSON request may be at most ${limit} levels deep`,
};

export function quotaError(quotas: Quotas, quota: Quota): InputError {
  const excess = EXCESS[quota](quotas[quota].toLocaleString('en'));
  return new InputError(`${excess} (${QUOTA_SETTINGS[quota][0]})`, 'too-large');
}

export function enforceQuota(quotas: Quotas, quota: Quota, amount: number): void {
  if (amount > quotas[quota]) throw quotaError(quotas, quota);
}
