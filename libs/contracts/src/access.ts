import * as z from 'zod';
import { MAX_NAME_LENGTH } from './bots.ts';
import type { Page, PageQuery } from './paging.ts';

export const ROLES = ['admin', 'member', 'worker'] as const;
export type Role = (typeof ROLES)[number];

export const MAX_NEW_TOKENS = 2000;

/** A longer name is too long in any Unicode form, and a long run of accents takes minutes to normalise. */
const MAX_NORMALISED_LENGTH = 10 * MAX_NAME_LENGTH;

export const AccountName = z
  .string()
  .overwrite((name) => name.replace(/\s+/g, ' ').trim())
  .overwrite((name) => (name.length > MAX_NORMALISED_LENGTH ? name : name.normalize()))
  .min(1, 'a name cannot be empty')
  .max(MAX_NAME_LENGTH, `a name may have at most ${MAX_NAME_LENGTH} characters`)
  .refine((name) => !/[\p{Cc}\p{Cs}]/u.test(name), 'a name cannot hold a control character');

/** Names that differ only in case are one account. */
export const accountKey = (name: string) => name.toLowerCase();

/** Names with the same key read as one: they differ only in case, spacing or Unicode form. */
export const lookalikeKey = (name: string) =>
  name.normalize('NFKC').toLowerCase().toUpperCase().replace(/\s+/g, ' ').trim();

export const TokenRequest = z.strictObject({
  names: z
    .array(AccountName)
    .min(1)
    .max(MAX_NEW_TOKENS, `at most ${MAX_NEW_TOKENS} can be made at a time`)
    .describe('One token for each. A name that is known keeps its bots and evaluations'),
  role: z.enum(ROLES).default('member'),
  replace: z.boolean().optional().describe("Revoke these names' earlier tokens"),
});
export type TokenRequest = z.infer<typeof TokenRequest>;

export const ClassList = z.strictObject({
  text: z.string().describe('A name on each line, or CSV with a header'),
  column: z.string().optional().describe('The heading of the names, if it is not an ordinary one'),
});
export type ClassList = z.infer<typeof ClassList>;

export const TokenInfo = z.object({
  id: z.string(),
  name: z.string(),
  role: z.enum(ROLES),
  createdAt: z.iso.datetime(),
});
export type TokenInfo = z.infer<typeof TokenInfo>;

export const NewToken = TokenInfo.extend({
  token: z.string().describe('Only its hash is stored, so it is never shown again'),
});
export type NewToken = z.infer<typeof NewToken>;

export const NewTokens = z.object({ tokens: z.array(NewToken) });
export type NewTokens = z.infer<typeof NewTokens>;

const Use = z.object({ used: z.number(), limit: z.number() });

export const QuotaUse = z.object({
  bots: Use,
  storedMb: Use,
  matches: Use,
  running: Use.describe('Evaluations and builds'),
  slotSeconds: Use.describe('Time in slots, by the clock. The limit is renewed evenly over a day'),
});
export type QuotaUse = z.infer<typeof QuotaUse>;

export const CallerInfo = z.object({
  role: z.enum([...ROLES, 'visitor']),
  name: z.string().nullable().describe('Null unless the token is a stored one'),
  open: z.boolean().describe('The server has no admin token, so every caller is an admin'),
  mayRead: z.boolean().describe('Standings and replays'),
  bots: z.array(z.object({ game: z.string(), name: z.string() })).describe("A member's own"),
  quotas: QuotaUse.optional().describe('Of a member'),
});
export type CallerInfo = z.infer<typeof CallerInfo>;

export interface TokenApi {
  create(request: TokenRequest): Promise<NewTokens>;
  /** Only reads the list, and makes no token. */
  namesIn(list: ClassList): Promise<{ names: string[] }>;
  list(query: PageQuery): Promise<Page<TokenInfo>>;
  revoke(id: string): Promise<void>;
}
