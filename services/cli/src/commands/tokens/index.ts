import { LudusClient } from '@ludus/client';
import {
  AccountName,
  InputError,
  TokenRequest,
  accountKey,
  allPages,
  decodeText,
  parseInput,
  type LudusApi,
  type Role,
  type TokenInfo,
} from '@ludus/contracts';
import { QUOTA_LABELS, count, makeCsv } from '@ludus/format';
import { readClassList } from '@ludus/ludus';
import { createReadStream } from 'node:fs';
import type { PlaceFlags } from '../../flags.ts';
import { CAUSES } from '../../../../../libs/ludus/src/option-file.ts';
import { readSettings } from '../../../../../libs/ludus/src/settings.ts';
import { asLine, print, printJson, table, tell, toMinute, write } from '../../terminal.ts';
import { withWorkspace } from '../../../../../libs/ludus/src/workspace.ts';

const MAX_LIST_MB = 1;

interface ListFlags extends PlaceFlags {
  readonly csv?: boolean;
}

interface CreateFlags extends ListFlags {
  readonly from?: string;
  readonly column?: string;
  readonly role: Role;
  readonly replace?: boolean;
}

async function namesIn(file: string, column: string | undefined): Promise<string[]> {
  try {
    let bytes = Buffer.alloc(0);
    const input: AsyncIterable<Buffer> = file === '-' ? process.stdin : createReadStream(file);
    for await (const chunk of input) {
      bytes = Buffer.concat([bytes, chunk]);
      if (bytes.length > MAX_LIST_MB * 2 ** 20)
        throw new InputError(`a class list may take at most ${MAX_LIST_MB} MB`);
    }
    return await readClassList(decodeText(bytes), column);
  } catch (error) {
    const { code = '', syscall, message } = error as NodeJS.ErrnoException;
    if (!(error instanceof InputError) && !syscall) throw error;
    throw new InputError(`${file === '-' ? 'standard input' : file}: ${CAUSES[code] ?? message}`);
  }
}

async function allTokens(api: LudusApi): Promise<TokenInfo[]> {
  const tokens = [];
  for await (const page of allPages((query) => api.tokens.list(query))) tokens.push(...page);
  return tokens;
}

export async function create(given: readonly string[], flags: CreateFlags): Promise<void> {
  const { from, column, role, replace } = flags;
  const settings = readSettings(flags);
  if (from === undefined && column !== undefined) throw new InputError('--column needs --from');
  const names = [...given, ...(from === undefined ? [] : await namesIn(from, column))];
  if (names.length === 0) throw new InputError('give a name, or a class list with --from');
  const request = parseInput(TokenRequest, { names, role, replace }, 'cannot make the tokens');
  const { tokens } = await withWorkspace(settings, 'write', ({ api }) =>
    api.tokens.create(request),
  );
  const rows = tokens.map(({ name, role, id, token }) => [name, role, id, token]);
  if (flags.json) printJson({ tokens });
  else if (flags.csv) await write(makeCsv([['name', 'role', 'id', 'token'], ...rows]));
  else print(table('l', [['Name', 'Role', 'Id', 'Token'], ...rows]));
  const where =
    settings.server === undefined
      ? ' They work on a server that has this store and a LUDUS_ADMIN_TOKEN.'
      : '';
  tell(`Tokens are shown only this once.${where}`);
}

export async function list(flags: ListFlags): Promise<void> {
  const tokens = await withWorkspace(readSettings(flags), 'read', ({ api }) => allTokens(api));
  const rows = (time: (at: string) => string) =>
    tokens.map(({ name, role, id, createdAt }) => [name, role, id, time(createdAt)]);
  if (flags.json) printJson({ tokens });
  else if (flags.csv) await write(makeCsv([['name', 'role', 'id', 'createdAt'], ...rows(String)]));
  else if (tokens.length === 0) tell('there are no tokens here; "ludus tokens create" makes one');
  else print(table('l', [['Name', 'Role', 'Id', 'Made (UTC)'], ...rows(toMinute)]));
}

function tokensCalled(tokens: readonly TokenInfo[], text: string): TokenInfo[] {
  const key = accountKey(AccountName.safeParse(text).data ?? '');
  const byId = tokens.filter(({ id }) => id === key);
  const found = byId.length > 0 ? byId : tokens.filter(({ name }) => accountKey(name) === key);
  if (found.length > 0) return found;
  // A secret must not be repeated into a log.
  const what = text.startsWith('ludus_') ? 'that secret; give its' : `"${text}" as its`;
  throw new InputError(`no token goes by ${what} id or name, as "ludus tokens" lists them`);
}

export function revoke(texts: readonly string[], flags: PlaceFlags): Promise<void> {
  return withWorkspace(readSettings(flags), 'write', async ({ api }) => {
    const tokens = await allTokens(api);
    const revoked = [...new Set(texts.flatMap((text) => tokensCalled(tokens, text)))];
    for (const { id, name, role } of revoked) {
      await api.tokens.revoke(id);
      if (!flags.json) print(asLine(`Revoked the ${role} token ${id} of ${name}`));
    }
    if (flags.json) printJson({ revoked });
  });
}

export async function whoami(flags: PlaceFlags): Promise<void> {
  const { server, token } = readSettings(flags);
  if (server === undefined) throw new InputError('this needs LUDUS_SERVER or --server');
  const caller = await new LudusClient(server, token).getCaller();
  const { name, role, open, quotas } = caller;
  if (flags.json) {
    printJson(caller);
    return;
  }
  print(open ? 'admin, like everyone on this server' : asLine(name ? `${name}, ${role}` : role));
  if (!quotas) return;
  const rows = QUOTA_LABELS.map(([quota, label]) => {
    const { used, limit } = quotas[quota];
    return [label, count(Math.ceil(used * 10) / 10), limit];
  });
  print('', table('lr', [['Quota', 'Used', 'Limit'], ...rows]));
}
