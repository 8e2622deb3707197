import { InputError, ROLES, TokenRequest, allItems, parseInput, type Role } from '@ludus/contracts';
import { QUOTA_LABELS, count, makeCsv } from '@ludus/format';
import { asLine, table } from '@ludus/ludus/text';
import { Option, type Command } from 'commander';
import { withCsv, withLudus, withPlace } from '../../flags.ts';
import { print, printJson, printList, readInput, tell, toMinute, write } from '../../terminal.ts';

interface CreateFlags {
  readonly names: string[];
  readonly from?: string;
  readonly column?: string;
  readonly role: Role;
  readonly replace?: boolean;
}

const create = withLudus<CreateFlags>(async (ludus, flags, library) => {
  const { from, column, role, replace } = flags;
  if (from === undefined && column !== undefined) throw new InputError('--column needs --from');
  const listed =
    from === undefined ? [] : await readInput(from, (list) => library.readNames(list, column));
  const names = [...flags.names, ...listed];
  if (names.length === 0) throw new InputError('give a name, or a class list with --from');
  const request = parseInput(TokenRequest, { names, role, replace }, 'cannot make the tokens');
  const { tokens } = await (await ludus.api('write')).tokens.create(request);
  const rows = tokens.map(({ name, role, id, token }) => [name, role, id, token]);
  if (flags.json) printJson({ tokens });
  else if (flags.csv) await write(makeCsv([['name', 'role', 'id', 'token'], ...rows]));
  else print(table('l', [['Name', 'Role', 'Id', 'Token'], ...rows]));
  const where = ' They work on a server that has this store and a LUDUS_ADMIN_TOKEN.';
  tell(`Tokens are shown only this once.${ludus.server ? '' : where}`);
});

const list = withLudus(async (ludus, flags) => {
  const api = await ludus.api();
  const tokens = await allItems((query) => api.tokens.list(query));
  const rows = (time: (at: string) => string) =>
    tokens.map(({ name, role, id, createdAt }) => [name, role, id, time(createdAt)]);
  const head = ['Name', 'Role', 'Id', 'Made (UTC)'];
  const none = 'there are no tokens here; "ludus tokens create" makes one';
  if (flags.csv) await write(makeCsv([['name', 'role', 'id', 'createdAt'], ...rows(String)]));
  else printList(flags, { tokens }, none, 'l', [head, ...rows(toMinute)]);
});

const revoke = withLudus<{ tokens: string[] }>(async (ludus, flags, library) => {
  const revoked = [];
  for await (const token of library.revokeTokens(ludus, flags.tokens)) {
    revoked.push(token);
    if (!flags.json) print(asLine(`Revoked the ${token.role} token ${token.id} of ${token.name}`));
  }
  if (flags.json) printJson({ revoked });
});

const whoami = withLudus(async ({ server }, flags) => {
  if (!server) throw new InputError('this needs LUDUS_SERVER or --server');
  const caller = await server.getCaller();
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
});

export function addTokens(program: Command): void {
  const tokens = program.command('tokens').description('say who may use a server');

  withPlace(withCsv(tokens.command('create'), 'print them as CSV'))
    .description('make a token for each name, and show it this once')
    .argument('[names...]', 'a name that is known keeps its bots and evaluations')
    .option('--from <file>', 'a class list: a name on each line, or CSV; - for standard input')
    .option('--column <heading>', 'the column of the list that holds the names')
    .addOption(new Option('--role <role>', 'what they may do').choices(ROLES).default('member'))
    .option('--replace', "revoke these names' earlier tokens")
    .action(create);
  withPlace(withCsv(tokens.command('list', { isDefault: true }), 'print them as CSV'))
    .description('list the tokens, without their secrets')
    .action(list);
  withPlace(tokens.command('revoke'))
    .description('end tokens; bots and evaluations stay')
    .argument('<tokens...>', "each is a token's id, or a name for all of its tokens")
    .action(revoke);
  withPlace(tokens.command('whoami'))
    .description("show whose token LUDUS_TOKEN is, with a member's quotas")
    .action(whoami);
}
