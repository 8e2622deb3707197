import {
  DEFAULT_INVITATION_DAYS,
  DEFAULT_INVITATION_USES,
  InputError,
  InvitationRequest,
  allItems,
  invitationLink,
  isLoopback,
  parseInput,
  withoutCredentials,
} from '@ludus/contracts';
import { counted } from '@ludus/format';
import { millisecondsIn } from '@ludus/ludus/requests';
import { asLine } from '@ludus/ludus/text';
import { InvalidArgumentError, type Command } from 'commander';
import { numberIn, withLudus, withPlace } from '../../flags.ts';
import { print, printEither, printList, tell, toMinute } from '../../terminal.ts';
import { parseTime } from '../../times.ts';

interface CreateFlags {
  readonly expires?: string;
  readonly uses?: number;
  readonly ladder?: string;
}

/** How long from now, or a time. That must name its zone, as the server's may be another. */
function expiry(text: string): string {
  const end = new Date(Date.now() + (millisecondsIn(text) ?? NaN));
  if (!Number.isNaN(end.getTime())) return end.toISOString();
  const time = parseTime(text);
  if (time?.hasZone) return time.iso;
  throw new InvalidArgumentError(
    'It must be a length of time, such as 7d, or a time with its zone, such as 2030-03-01T18:00+01:00 or 2030-03-01T17:00Z.',
  );
}

function adviceOn(server: string | undefined): string | undefined {
  if (server === undefined)
    return 'Put in front of it the address of a server that has this store and a LUDUS_ADMIN_TOKEN.';
  if (!isLoopback(new URL(server).hostname)) return undefined;
  return 'Its address works only on this machine. For others, put in the one at which they reach the server.';
}

const create = withLudus<CreateFlags>(async (ludus, flags) => {
  const wanted = { expiresAt: flags.expires, uses: flags.uses, ladder: flags.ladder };
  const request = parseInput(InvitationRequest, wanted, 'cannot make the invitation');
  const invitation = await (await ludus.api('write')).invitations.create(request);
  const { id, uses, expiresAt, secret } = invitation;
  const { server } = ludus.settings;
  const address = server === undefined ? '' : withoutCredentials(server).replace(/\/+$/, '');
  const link = invitationLink(address, secret);
  printEither(flags, { ...invitation, link }, link);
  tell(
    `Invitation ${id} admits ${counted(uses, 'member')} until ${toMinute(expiresAt)} UTC. The link is shown only this once.`,
  );
  const advice = adviceOn(server);
  if (advice) tell(advice);
});

const list = withLudus(async (ludus, flags) => {
  const api = await ludus.api();
  const invitations = await allItems((query) => api.invitations.list(query));
  const none = 'there are no invitations here; "ludus invitations create" makes one';
  printList(flags, { invitations }, none, 'l', [
    ['Id', 'Status', 'Joined', 'Expires (UTC)', 'Ladder'],
    ...invitations.map(({ id, status, joined, uses, expiresAt, ladder }) => [
      id,
      status,
      `${joined.length} of ${uses}`,
      toMinute(expiresAt),
      ladder ?? '',
    ]),
  ]);
  if (flags.json) return;
  for (const { id, joined } of invitations.filter((each) => each.joined.length > 0)) {
    const lines = joined.map(({ name, joinedAt }) => `  ${toMinute(joinedAt)}  ${asLine(name)}`);
    print('', `Joined by ${id} (UTC):`, ...lines);
  }
});

const revoke = withLudus<{ id: string }>(async (ludus, flags) => {
  const { id } = flags;
  // A link given by mistake must not travel in a request's path, or be repeated into a log.
  if (!/^i[0-9a-f]{12}$/.test(id))
    throw new InputError('give the invitation\'s id, as "ludus invitations" lists it');
  await (await ludus.api('change')).invitations.revoke(id);
  printEither(flags, { revoked: id }, `Revoked the invitation ${id}. Those who have joined stay.`);
});

export function addInvitations(program: Command): void {
  const invitations = program.command('invitations').description('let people join by a link');

  withPlace(invitations.command('create'))
    .description('make one link for a whole class, and show it this once')
    .option(
      '--expires <when>',
      `such as 7d, or a time with its zone (default: ${DEFAULT_INVITATION_DAYS}d)`,
      expiry,
    )
    .option(
      '--uses <n>',
      `how many may join by it (default: ${DEFAULT_INVITATION_USES})`,
      numberIn(InvitationRequest.shape.uses.unwrap()),
    )
    .option('--ladder <name>', "lead whoever joins to this ladder's page")
    .action(create);
  withPlace(invitations.command('list', { isDefault: true }))
    .description('list the invitations, and who joined by each')
    .action(list);
  withPlace(invitations.command('revoke'))
    .description('end an invitation; those who have joined stay')
    .argument('<id>', "the invitation's id")
    .action(revoke);
}
