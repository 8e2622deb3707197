export const count = (number: number) => number.toLocaleString('en');
export const counted = (number: number, one: string, many = `${one}s`) =>
  `${count(number)} ${number === 1 ? one : many}`;
export const countedMatches = (number: number) => counted(number, 'match', 'matches');
export const percent = (share: number, places = 1) => `${(100 * share).toFixed(places)}%`;

/** The terminal and the web each write a signed number in their own way. */
export type Signed = (value: number) => string;

/** Control characters, and those that turn the direction of text. */
const UNSAFE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

const codeOf = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Shows each unsafe character in a stranger's text as its code, except those in `kept`. */
export const escapeControls = (text: string, kept = '') =>
  text.replace(UNSAFE, (found) => (kept.includes(found) ? found : codeOf(found)));
