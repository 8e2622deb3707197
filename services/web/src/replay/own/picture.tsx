// A game's SVG is a stranger's markup, so it never enters the page. It is shown as an image, in which a browser runs no
// script, follows no link and fetches nothing. Opened in a tab of its own, an image becomes a document that may do all
// three. So the page's image is a wrapper of ours, and the game's SVG is an image again inside that.

import { SVG_NAMESPACE, makeSvg, parseSvg, type Svg } from '@ludus/games';
import { useMemo, useSyncExternalStore } from 'react';

/** Those of theme.css that docs/guides/own-games.md offers. */
const COLOURS = [
  ...['surface', 'sunken', 'line', 'line-strong', 'text', 'muted', 'good', 'bad', 'warn'],
  ...Array.from({ length: 10 }, (_, seat) => `seat-${seat}`),
];
const USES_THEME = /var\(\s*--|currentcolor/i;
/** What a browser gives an SVG that states no size. */
const STANDARD_SIZE = { width: 300, height: 150 };

export interface Picture {
  /** It has a `viewBox`, and no other size. */
  readonly svg: Svg;
  readonly width: number;
  readonly height: number;
  readonly followsTheme: boolean;
}

const dataUrlOf = (svg: string) => `data:image/svg+xml,${encodeURIComponent(svg)}`;
const isLength = (length: number) => length > 0 && length < Infinity;

function viewBoxOf({ attributes }: Svg): [x: number, y: number, width: number, height: number] {
  const given = attributes.get('viewBox') ?? '';
  const [x = 0, y = 0, width = 0, height = 0] = given
    .trim()
    .split(/[\s,]+/)
    .map(Number);
  if (isLength(width) && isLength(height)) return [x, y, width, height];
  const lengthOf = (side: 'width' | 'height') => {
    const length = Number(attributes.get(side)?.replace(/px$/, ''));
    return isLength(length) ? length : STANDARD_SIZE[side];
  };
  return [0, 0, lengthOf('width'), lengthOf('height')];
}

/** The sandbox has parsed it too, but the game's code may have interfered there. */
export async function loadPicture(text: string): Promise<Picture> {
  const refusal = (why: string) => new Error(`drawSvg returned SVG that cannot be shown: ${why}`);
  const parsed = parseSvg(text);
  if ('problem' in parsed) throw refusal(parsed.problem);
  const viewBox = viewBoxOf(parsed);
  const attributes = new Map(parsed.attributes).set('viewBox', viewBox.join(' '));
  for (const side of ['width', 'height']) attributes.delete(side);
  const svg = { ...parsed, attributes };
  // Inside the wrapper, what the browser refuses would be blank without a word.
  const trial = Object.assign(new Image(), { src: dataUrlOf(makeSvg(svg)) });
  await trial.decode().catch(() => Promise.reject(refusal('this browser cannot read it as XML')));
  return { svg, width: viewBox[2], height: viewBox[3], followsTheme: USES_THEME.test(text) };
}

const DARK = matchMedia('(prefers-color-scheme: dark)');

function watchTheme(onChange: () => void) {
  const observer = new MutationObserver(onChange);
  observer.observe(document.documentElement, { attributeFilter: ['data-theme'] });
  DARK.addEventListener('change', onChange);
  return () => {
    observer.disconnect();
    DARK.removeEventListener('change', onChange);
  };
}

/** An image inherits nothing from its page, so it is handed the theme as declarations of CSS. */
function readTheme(): string {
  const page = getComputedStyle(document.documentElement);
  const system = DARK.matches ? 'dark' : 'light';
  const scheme = ['light', 'dark'].includes(page.colorScheme) ? page.colorScheme : system;
  const colours = COLOURS.map((name) => `--${name}:${page.getPropertyValue(`--${name}`)};`);
  return `color-scheme:${scheme};${colours.join('')}`;
}

function imageOf({ svg, width, height, followsTheme }: Picture, theme: string): string {
  // One that brings all its own colours was most likely drawn for white.
  const style = followsTheme ? `color:var(--text);${theme}` : 'background:#fff;';
  const attributes = new Map([
    ['fill', 'currentColor'],
    ['font-family', 'system-ui, sans-serif'],
    ...svg.attributes,
    ['style', style + (svg.attributes.get('style') ?? '')],
  ]);
  const inner = dataUrlOf(makeSvg({ ...svg, attributes }));
  return dataUrlOf(
    `<svg xmlns="${SVG_NAMESPACE}" viewBox="0 0 ${width} ${height}"><image width="${width}" height="${height}" href="${inner}"/></svg>`,
  );
}

interface OwnPictureProps {
  readonly picture: Picture;
  readonly turn: number;
  /** It is of another turn than the one on show. */
  readonly isStale: boolean;
}

export function OwnPicture({ picture, turn, isStale }: OwnPictureProps) {
  const theme = useSyncExternalStore(watchTheme, readTheme);
  const source = useMemo(() => imageOf(picture, theme), [picture, theme]);
  return (
    <img
      alt="Position"
      src={source}
      style={{ aspectRatio: picture.width / picture.height }}
      aria-busy={isStale}
      data-turn={turn}
    />
  );
}
