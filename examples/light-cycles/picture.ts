// One unit is one cell, and a cell's centre has whole coordinates. Every colour is the viewer's, so it suits light and dark.

import { headOf, type Cell, type Rider, type State } from './grid.ts';

const ANGLES = { right: 0, down: 90, left: 180, up: 270 };
/** The newest cells of a trail shine. */
const HOT_CELLS = [14, 9, 5, 3];

const line = (cells: Cell[], attributes: string) =>
  `<polyline points="${cells.join(' ')}" ${attributes}/>`;

/** Where it met what stopped it. */
function impactOf(rider: Rider): Cell {
  const [x, y] = headOf(rider);
  const [intoX, intoY] = rider.crash?.into ?? [x, y];
  return [(x + intoX) / 2, (y + intoY) / 2];
}

function drawTrail(rider: Rider): string {
  const cells = [...rider.trail, impactOf(rider)];
  const [x, y] = cells[0];
  const start = `<circle cx="${x}" cy="${y}" r=".3" fill="var(--surface)" stroke-width=".18"/>`;
  const core = line(cells, 'stroke-width=".32"');
  if (rider.crash) return `<g opacity=".5">${core}${start}</g>`;
  const heat = HOT_CELLS.map((count) =>
    line(cells.slice(-count), 'stroke="#fff" stroke-width=".12" opacity=".35"'),
  );
  return (
    line(cells, 'stroke-width=".55" opacity=".6" filter="url(#glow)"') +
    core +
    heat.join('') +
    start
  );
}

const drawCycle = (rider: Rider) => `
  <g transform="translate(${headOf(rider).join()}) rotate(${ANGLES[rider.heading]})">
    <circle r=".8" fill="currentColor" stroke="none" opacity=".55" filter="url(#glow)"/>
    <path d="M.68 0 -.5 .5 -.22 0 -.5 -.5z" fill="currentColor" stroke="var(--surface)" stroke-width=".18" paint-order="stroke"/>
    <path d="M.34 0 -.08 .16 -.08 -.16z" fill="#fff" stroke="none"/>
  </g>`;

function star(radius: number): Cell[] {
  return Array.from({ length: 16 }, (_, corner) => {
    const reach = radius * [1, 0.42, 0.72, 0.42][corner % 4];
    const angle = (corner * Math.PI) / 8 + 0.3;
    return [+(reach * Math.cos(angle)).toFixed(2), +(reach * Math.sin(angle)).toFixed(2)];
  });
}

/** A crash of this very turn is larger, and has a shock wave. */
function drawCrash(rider: Rider, isNew: boolean): string {
  const radius = isNew ? 1.1 : 0.68;
  const wave = `
    <circle r="1.2" fill="currentColor" stroke="none" opacity=".45" filter="url(#glow)"/>
    <circle r="1.45" stroke-width=".1" stroke-dasharray=".02 .36"/>`;
  return `
    <g transform="translate(${impactOf(rider).join()})">
      ${isNew ? wave : ''}
      <polygon points="${star(radius).join(' ')}" fill="currentColor" stroke="var(--surface)" stroke-width=".16" paint-order="stroke"/>
      <polygon points="${star(radius * 0.45).join(' ')}" fill="#fff" stroke="none"/>
    </g>`;
}

function drawArena(rows: string[]): string {
  const [width, height] = [rows[0].length, rows.length];
  const across = rows.slice(1).map((_, y) => `M-.5 ${y + 0.5}h${width}`);
  const down = [...rows[0].slice(1)].map((_, x) => `M${x + 0.5} -.5v${height}`);
  const blocks = rows.flatMap((row, y) =>
    [...row.matchAll(/#/g)].map(
      ({ index: x }) => `<rect x="${x - 0.4}" y="${y - 0.4}" width=".8" height=".8" rx=".18"/>`,
    ),
  );
  return `
    <rect x="-.6" y="-.6" width="${width + 0.2}" height="${height + 0.2}" rx=".45" fill="var(--sunken)" stroke="var(--line-strong)" stroke-width=".16"/>
    <path d="${[...across, ...down].join('')}" stroke="var(--line)" stroke-width=".05"/>
    <g fill="var(--line-strong)">${blocks.join('')}</g>`;
}

export function drawSvg({ rows, riders }: State, previous: State | undefined): string {
  const [width, height] = [rows[0].length + 2, rows.length + 2];
  const inColours = (draw: (rider: Rider, seat: number) => string) =>
    riders
      .map(
        (rider, seat) =>
          `<g color="var(--seat-${seat})" stroke="currentColor">${draw(rider, seat)}</g>`,
      )
      .join('');
  const drawHead = (rider: Rider, seat: number) =>
    rider.crash ? drawCrash(rider, !previous?.riders[seat].crash) : drawCycle(rider);
  return `
    <svg xmlns="http://www.w3.org/2000/svg" viewBox="-1.5 -1.5 ${width} ${height}">
      <filter id="glow" filterUnits="userSpaceOnUse" x="-2" y="-2" width="${width + 2}" height="${height + 2}">
        <feGaussianBlur stdDeviation=".3"/>
      </filter>
      ${drawArena(rows)}
      <g fill="none" stroke-linecap="round" stroke-linejoin="round">
        ${inColours(drawTrail)}
        ${inColours(drawHead)}
      </g>
    </svg>`;
}
