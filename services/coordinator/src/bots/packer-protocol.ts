// What a stranger's upload costs to unpack and parse cannot be told from its size, so the coordinator has that done
// by a process of its own, the packer, which a watchdog thread ends when it takes too much.
//
// The two share one temporary file. The coordinator puts a form in it and orders `read`. It looks up the game that the
// form names and orders `pack`, and the packer puts the bot's package in the form's place.

import type { BotUpload, GameVersion, Manifest, Quotas, Refusal } from '@ludus/contracts';

export const SHARED_FD = 3;

/** The watchdog writes one of these to standard output before it ends the packer. */
export const EXCESSES = ['packingMb', 'packingSeconds'] as const;
export type Excess = (typeof EXCESSES)[number];

export interface Orders {
  read: { contentType: string; size: number; quotas: Quotas };
  /** A bundled game's name, or a user's game. */
  pack: { game: string | GameVersion };
}

export interface Results {
  read: Pick<BotUpload, 'game' | 'url' | 'updateBotOf'>;
  pack: { name: string; hash: string; manifest: Manifest; size: number };
}

export type Order = { [Kind in keyof Orders]: { kind: Kind } & Orders[Kind] }[keyof Orders];

export type Reply<Result> = { residentMb: number } & (
  | { result: Result }
  /** Without a refusal, it is no fault of the upload's. */
  | { failure: string; refusal?: Refusal }
);
