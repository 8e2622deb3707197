import { expect, it } from 'vitest';
import { MAX_SVG_LENGTH, makeSvg, parseSvg } from './svg.ts';

const XMLNS = 'xmlns="http://www.w3.org/2000/svg"';
const svgOf = (content) => `<svg ${XMLNS}>${content}</svg>`;

it.each([
  `<svg ${XMLNS}/>`,
  `\ufeff<?xml version="1.0"?>\r\n<!DOCTYPE svg PUBLIC "a" "b">\n${svgOf('')}\n<!-- end -->\n`,
  svgOf(`<text xml:space='preserve' x = "1>0">a &amp; b > &#x2654; ♞ 🎲</text >`),
  svgOf('<style><![CDATA[ a > b { content: "<&" } ]]></style>'),
  svgOf('<use xlink:href="#a" xmlns:xlink="http://www.w3.org/1999/xlink"/>'),
  svgOf(`<path d="${'h1'.repeat(200_000)}"/><!--${'-.'.repeat(40_000)}-->`),
])('takes SVG that is well-formed (%#)', (svg) => expect(parseSvg(svg).problem).toBeUndefined());

it.each([
  ['', 'it has no <svg>'],
  ['<svg viewBox="0 0 1 1"/>', `<svg> needs ${XMLNS}`],
  ['<g/>', 'it begins with <g>'],
  ['a board', '"a board" is outside <svg>'],
  [svgOf('') + svgOf(''), 'is outside <svg>'],
  [`<svg ${XMLNS}><g>`, '<g> is never closed'],
  [svgOf('<rect>'), '<rect> is closed by </svg>'],
  [svgOf('<rect>'.repeat(300)), 'does <rect> lack its end?'],
  [svgOf('<rect x=1/>'), '"<rect x=1/></svg>" is no tag'],
  [svgOf('<rect x="1" x="2"/>'), '<rect> has x twice'],
  [svgOf('<text>1 < 2</text>'), 'write < in a text as &lt;'],
  [svgOf('<text>a&nbsp;b</text>'), '"&nbsp;b" is not XML'],
  [svgOf('<a href="?a&b"/>'), '"&b" is not XML'],
  [svgOf('<use xlink:href="#a"/>'), 'xlink:href needs an xmlns:xlink'],
  [svgOf('\0'), 'XML cannot hold the character "\\u0000"'],
  [`<!DOCTYPE svg [<!ENTITY a "b">]>${svgOf('&a;')}`, 'is no tag'],
  [svgOf(' '.repeat(MAX_SVG_LENGTH)), 'the limit is 500,000'],
])('says what is wrong with SVG that is not (%#)', (svg, flaw) => {
  expect(parseSvg(svg).problem).toContain(flaw);
});

it('writes what it has read, without what came before <svg>', () => {
  const svg = `\n<?xml version="1.0"?><svg ${XMLNS} font-family='"A" &amp; B'/>`;
  expect(makeSvg(parseSvg(svg))).toBe(`<svg ${XMLNS} font-family="&quot;A&quot; &amp; B"></svg>`);
});
