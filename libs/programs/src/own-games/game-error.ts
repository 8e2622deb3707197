import { InputError } from '@ludus/contracts';

/** A user's game has broken its contract. Trying again would not help, and no bot is to blame. */
export class GameError extends InputError {
  constructor(
    game: string,
    readonly problem: string,
    readonly seed: number,
  ) {
    super(`the game ${game} is broken: in the match with seed ${seed}, ${problem}`);
  }
}
