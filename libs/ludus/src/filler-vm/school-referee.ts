// Drives the ordinary match loop, and prints what School 42's referee prints around each exchange.

import { fillerParts } from '@ludus/games';
import { matchSteps, type Answer, type Game, type Seat } from '@ludus/match';
import { LATE, answered, type Crash, type Player } from './players.ts';

const { answerWords, boardWriter, letterOf, pieceLines, protocol, rules } = fillerParts;

interface Table {
  readonly options: fillerParts.Options;
  readonly quiet: boolean;
  /** By seat: the command line to launch, or none for a person. */
  readonly commands: readonly (string | undefined)[];
  readonly seatPlayer: (command: string | undefined) => Promise<Player>;
  readonly print: (...lines: string[]) => Promise<void>;
  readonly trace: (...lines: string[]) => void;
}

class Referee {
  private state: fillerParts.State | undefined;
  private readonly players: Player[] = [];
  private readonly boardLines = boardWriter(true);
  private readonly crashes: (Crash | undefined)[] = [];

  constructor(private readonly table: Table) {}

  private get position(): fillerParts.State {
    if (!this.state) throw new Error('the game has not been set up');
    return this.state;
  }

  async play(): Promise<number[]> {
    const { options, commands, print } = this.table;
    const game: Game<fillerParts.State, fillerParts.Action, fillerParts.Options> = {
      ...rules,
      setup: (...given) => (this.state = rules.setup(...given)),
    };
    const steps = matchSteps({
      game,
      options,
      seed: 0,
      protocols: commands.map(() => protocol),
      aliases: commands,
      onIllegal: 'forfeit',
      maxLogLength: 0,
    });

    let step = steps.next();
    while (!step.done) {
      const { seat, message } = step.value;
      const player = this.players[seat];
      if (player) {
        step = steps.next(await this.ask(seat, player, message.text));
        const isIn = this.position.players[seat]?.status === 'in';
        await (isIn ? this.showBoard() : this.dismiss(seat, player));
      } else {
        await this.greet(seat, message.text);
        step = steps.next(answered(''));
      }
    }

    const scores = step.value.outcome.map(({ score }) => score);
    for (const [seat, score] of scores.entries()) {
      const crash = this.crashes[seat];
      await print(`== ${letterOf(seat)} fin: ${score}`);
      if (crash) await print(`${commands[seat] ?? ''} ${crash}`);
    }
    return scores;
  }

  private async greet(seat: Seat, greeting: string): Promise<void> {
    const { commands, seatPlayer, print, quiet } = this.table;
    const command = commands[seat];
    const player = (this.players[seat] = await seatPlayer(command));
    if (command !== undefined) {
      await player.send(greeting);
      await print(`launched ${command}`, ...(quiet ? [] : [greeting.slice(0, -1)]));
    }
    if (seat === commands.length - 1) await this.showBoard();
  }

  private async showBoard(): Promise<void> {
    if (!this.table.quiet) await this.table.print(...this.boardLines(this.position));
  }

  private async ask(seat: Seat, player: Player, prompt: string): Promise<Answer> {
    const { commands, print, quiet } = this.table;
    const sent = await player.send(prompt);
    if (!sent) return answered('', { kind: 'crash', message: 'gone before its turn' });
    if (!quiet || commands[seat] === undefined) await print(...pieceLines(this.position.piece));

    const line = sent === LATE ? LATE : await player.nextLine();
    if (line === LATE) {
      await this.complain(seat, 'timedout');
      return answered('', { kind: 'timeout', message: 'no answer in time' });
    }
    const words = answerWords(line);
    if (!words) await this.complain(seat, 'error on input');
    else if (!quiet) await print(`<got (${letterOf(seat)}): [${words.join(', ')}]`);
    return answered(line);
  }

  private async complain(seat: Seat, failure: string): Promise<void> {
    this.table.trace(`${letterOf(seat)}: ${failure}`);
    await this.table.print(`Player with ${letterOf(seat)}: ${failure}`);
  }

  private async dismiss(seat: Seat, player: Player): Promise<void> {
    const crash = (this.crashes[seat] = await player.dismiss());
    if (!crash) return;
    const score = this.position.players[seat]?.pieces ?? 0;
    const line = `${this.table.commands[seat] ?? ''}: ${crash} at ${score}`;
    this.table.trace(line);
    await this.table.print(line);
  }
}

/** Gives the scores, by seat. */
export const playSchoolGame = (table: Table): Promise<number[]> => new Referee(table).play();
