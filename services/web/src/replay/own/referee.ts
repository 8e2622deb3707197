import { SCRIPT_PARAMETERS } from '@ludus/games';
import { excerpt } from '@ludus/match';
import { SCRIPT_NAME, type Question } from './messages.ts';

const FRAME_PATH = '/assets/referee.html';

/** The page's end of the sandbox. Whatever comes out of it is a stranger's. */
export class Referee {
  private readonly frame = document.createElement('iframe');
  private readonly channel = new MessageChannel();
  private lateness: Error | undefined;

  /** Without the frame's `html`, it is fetched from the server. */
  constructor(code: string, html: string | undefined) {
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
    if (this.lateness) return Promise.reject(this.lateness);
    const port = this.channel.port1;
    return new Promise((resolve, reject) => {
      const deadline = setTimeout(() => {
        this.close();
        reject((this.lateness = new Error(`it gave no answer in ${seconds} seconds`)));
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
    this.frame.remove();
    this.channel.port1.close();
  }
}
