// A browser shows nothing of an SVG file that is not well-formed XML. This finds the slip, where there is no browser to ask.
// It makes nothing safe: the viewer does that by how it shows a picture.

import { excerpt } from '@ludus/match';

export const SVG_NAMESPACE = 'http://www.w3.org/2000/svg';
export const MAX_SVG_LENGTH = 500_000;
const MAX_DEPTH = 200;

const NAME = String.raw`[\p{L}_][\p{L}\p{N}_.:-]*`;
const ATTRIBUTE = new RegExp(String.raw`\s+(${NAME})\s*=\s*("[^"<]*"|'[^'<]*')`, 'gu');
const TOKEN = new RegExp(
  [
    '(?<text>[^<]+)',
    String.raw`<!--(?:(?!--)[^])*-->|<\?[^]*?\?>|<!DOCTYPE[^>[]*>|<!\[CDATA\[[^]*?\]\]>`,
    String.raw`</(?<closes>${NAME})\s*>`,
    String.raw`<(?<opens>${NAME})(?<attributes>(?:${ATTRIBUTE.source})*)\s*(?<empty>/)?>`,
  ].join('|'),
  'guy',
);
const STRAY_AMPERSAND = /&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)\S*/;
const FORBIDDEN_CHARACTER = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;

interface Element {
  readonly name: string;
  readonly attributes: readonly (readonly [name: string, value: string])[];
}

const quote = (text: string) => `"${excerpt(text.trim().replace(/\s+/g, ' '), 60)}"`;

function flawInText(text: string): string | undefined {
  const [stray] = STRAY_AMPERSAND.exec(text) ?? [];
  return stray && `${quote(stray)} is not XML (write & as &amp;, and other characters as they are)`;
}

const valueOf = ({ attributes }: Element, wanted: string) =>
  attributes.find(([name]) => name === wanted)?.[1];

function flawInElement(element: Element, ancestors: readonly Element[]): string | undefined {
  if (ancestors.length === 0) {
    if (element.name !== 'svg') return `it begins with <${element.name}>, and not with <svg>`;
    if (valueOf(element, 'xmlns') !== SVG_NAMESPACE) return `<svg> needs xmlns="${SVG_NAMESPACE}"`;
  }
  if (ancestors.length >= MAX_DEPTH)
    return `it is over ${MAX_DEPTH} elements deep (does <${element.name}> lack its end?)`;
  const names = element.attributes.map(([name]) => name);
  const twin = names.toSorted().find((name, index, sorted) => name === sorted[index + 1]);
  if (twin) return `<${element.name}> has ${twin} twice`;
  for (const name of [element.name, ...names]) {
    const [, prefix] = /^(?!xml:|xmlns:)(.*?):/.exec(name) ?? [];
    if (prefix && ![element, ...ancestors].some((each) => valueOf(each, `xmlns:${prefix}`)))
      return `${name} needs an xmlns:${prefix} on <svg>`;
  }
  return element.attributes.map(([, value]) => flawInText(value)).find(Boolean);
}

export interface Svg {
  /** Those of the outermost element, as they were written. */
  readonly attributes: ReadonlyMap<string, string>;
  /** All that follows its start tag. */
  readonly rest: string;
}

/** A problem reads like "<g> is never closed". */
export function parseSvg(svg: string): Svg | { readonly problem: string } {
  if (svg.length > MAX_SVG_LENGTH) {
    const [length, limit] = [svg.length, MAX_SVG_LENGTH].map((each) => each.toLocaleString('en'));
    return { problem: `it has ${length} characters, and the limit is ${limit}` };
  }
  const [forbidden] = FORBIDDEN_CHARACTER.exec(svg) ?? [];
  if (forbidden) return { problem: `XML cannot hold the character ${JSON.stringify(forbidden)}` };

  const open: Element[] = [];
  let root: Svg | undefined;
  let read = 0;
  for (const { 0: token, groups = {} } of svg.matchAll(TOKEN)) {
    const { text, opens, attributes = '', empty, closes } = groups;
    read += token.length;
    let problem: string | undefined;
    if (open.length === 0 && (text?.trim() ?? closes ?? (root && opens))) {
      problem = `${quote(token)} is outside <svg>`;
    } else if (opens) {
      const pairs = [...attributes.matchAll(ATTRIBUTE)].map(
        ([, name = '', quoted = '']) => [name, quoted.slice(1, -1)] as const,
      );
      const element = { name: opens, attributes: pairs };
      problem = flawInElement(element, open);
      root ??= { attributes: new Map(pairs), rest: empty ? '</svg>' : svg.slice(read) };
      if (!empty) open.push(element);
    } else if (closes) {
      const name = open.pop()?.name;
      if (name !== closes) problem = `<${String(name)}> is closed by ${token}`;
    } else if (text) problem = flawInText(text);
    if (problem) return { problem };
  }
  if (read < svg.length) {
    const hint = 'put each value in quotes, and write < in a text as &lt;';
    return { problem: `${quote(svg.slice(read, read + 200))} is no tag (${hint})` };
  }
  const unclosed = open.at(-1);
  if (unclosed) return { problem: `<${unclosed.name}> is never closed` };
  return root ?? { problem: 'it has no <svg>' };
}

export function makeSvg({ attributes, rest }: Svg): string {
  const written = [...attributes].map(
    ([name, value]) => `${name}="${value.replaceAll('"', '&quot;')}"`,
  );
  return `<svg ${written.join(' ')}>${rest}`;
}
