import type { OwnGameScript } from '@ludus/contracts';
import { SCRIPT_PARAMETERS } from '@ludus/games';
import { excerpt } from '@ludus/match';
import { SCRIPT_NAME, type Opening, type Question } from './messages.ts';

const FRAME_PATH = '/assets/referee.html';
const OPEN_SECONDS = 20;
const ANSWER_SECONDS = 5;

/** A file brings the `frame` that a server would serve. */
export type OwnGame = OwnGameScript & { readonly frame?: string };

/** The page's end of the sandbox. Whatever comes out of it is a stranger's. */
class Sandbox {
  private readonly frame = document.createElement('iframe');
  private readonly channel = new MessageChannel();
  isClosed = false;

  constructor({ code, frame: html }: OwnGame) {
    const { frame, channel } = this;
    frame.sandbox.add('allow-scripts');
    frame.hidden = true;
    if (html === undefined) frame.src = FRAME_PATH;
    else frame.srcdoc = html;
    const script = `self.${SCRIPT_NAME} = function (${SCRIPT_PARAMETERS.join()}) {${code}\n};\n`;
    const start = () => frame.contentWindow?.postMessage(script, '*', [channel.port2]);
    frame.addEventListener('load', start, { once: true });
    document.body.append(frame);
  }

  /** Ask one question at a time. A late answer ends the sandbox. */
  ask(question: Question, seconds: number): Promise<unknown> {
    const port = this.channel.port1;
    return new Promise((resolve, reject) => {
      const deadline = setTimeout(() => {
        this.close();
        const asked = question.kind === 'picture' ? 'drawSvg' : 'it';
        reject(new Error(`${asked} gave no answer in ${seconds} seconds`));
      }, 1000 * seconds);
      port.onmessage = ({ data }) => {
        clearTimeout(deadline);
        const { value, error } = Object(data) as Record<string, unknown>;
        if (typeof error === 'string') reject(new Error(excerpt(error)));
        else resolve(value);
      };
      port.postMessage(question);
    });
  }

  close(): void {
    this.isClosed = true;
    this.frame.remove();
    this.channel.port1.close();
  }
}

/** Answers questions about one match. After one that hangs the game's code, it opens the match in a new sandbox. */
export class SandboxedMatch {
  private isClosed = false;
  private sandbox: Sandbox | undefined;
  /** A match that cannot be opened is not tried again. */
  private opened: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly game: OwnGame,
    private readonly opening: Opening,
  ) {}

  /** Ask one question at a time. */
  async ask(question: Question): Promise<unknown> {
    await this.opened;
    if (this.isClosed) throw new Error('the match was closed');
    if (!this.sandbox || this.sandbox.isClosed) {
      this.sandbox = new Sandbox(this.game);
      this.opened = this.sandbox.ask({ kind: 'open', opening: this.opening }, OPEN_SECONDS);
      await this.opened;
    }
    return this.sandbox.ask(question, ANSWER_SECONDS);
  }

  close(): void {
    this.sandbox?.close();
    this.isClosed = true;
  }
}
