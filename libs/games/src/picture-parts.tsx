import type { CSSProperties, ReactNode } from 'react';
import { boardHeight, seatColour } from './picture.ts';

/** Text that never wraps, so that a picture keeps its height whatever it says. */
export const ONE_LINE: CSSProperties = {
  minWidth: 0,
  minHeight: '1.4em',
  overflow: 'hidden',
  textOverflow: 'ellipsis',
  whiteSpace: 'nowrap',
};
export const MUTED: CSSProperties = { ...ONE_LINE, color: 'var(--muted)' };
export const ROW: CSSProperties = { display: 'flex', alignItems: 'center', gap: '0.5em' };
export const HALVES: CSSProperties = {
  display: 'grid',
  gridTemplateColumns: '1fr 1fr',
  gap: '0.7em',
};

export const tint = (colour: string, percent: number) =>
  `color-mix(in srgb, ${colour} ${percent}%, var(--surface))`;

interface FrameProps {
  label: string;
  /** How tall a picture is that has no board to shrink. It then shrinks as a whole. */
  heightEm?: number;
  children: ReactNode;
}

/** Whatever is sized in `em` inside it shrinks on a phone. */
export function Frame({ label, heightEm = 1, children }: FrameProps) {
  return (
    <div
      role="group"
      aria-label={label}
      style={{ containerType: 'inline-size', width: '100%', maxWidth: 720, margin: '0 auto' }}
    >
      <div
        style={{
          display: 'grid',
          gridTemplateColumns: 'minmax(0, 1fr)',
          gap: '0.7em',
          fontSize: `clamp(11px, min(2.4cqw, ${boardHeight()} / ${heightEm}), 14px)`,
          fontVariantNumeric: 'tabular-nums',
          lineHeight: 1.4,
        }}
      >
        {children}
      </div>
    </div>
  );
}

interface SeatNameProps {
  seat: number;
  names: readonly string[];
  /** For a place that shows now one name and now another. Elsewhere it wraps, as names often differ only at their ends. */
  isOneLine?: boolean;
}

export function SeatName({ seat, names, isOneLine }: SeatNameProps) {
  const fit: CSSProperties = isOneLine ? ONE_LINE : { minWidth: 0, overflowWrap: 'anywhere' };
  return (
    <bdi
      title={names[seat]}
      style={{ ...fit, display: 'block', color: seatColour(seat), fontWeight: 650 }}
    >
      {names[seat]}
    </bdi>
  );
}

interface PanelProps {
  seat: number;
  isLit: boolean;
  style?: CSSProperties;
  children: ReactNode;
}

/** A box for what one seat has. */
export function Panel({ seat, isLit, style, children }: PanelProps) {
  return (
    <div
      style={{
        minWidth: 0,
        padding: '0.45em 0.7em',
        borderRadius: '0.7em',
        border: `1px solid ${isLit ? seatColour(seat) : 'var(--line)'}`,
        boxShadow: isLit ? `0 0 0 1.5px ${seatColour(seat)}` : undefined,
        background: isLit ? tint(seatColour(seat), 8) : 'var(--surface)',
        ...style,
      }}
    >
      {children}
    </div>
  );
}

export function Caption({ children }: { children: ReactNode }) {
  return <div style={{ ...MUTED, textAlign: 'center' }}>{children}</div>;
}
