import { plot, type PlotOptions } from '@observablehq/plot';
import { useEffect, useRef } from 'react';

/** A chart as wide as its place. `label` says in words what it shows. Colours may be CSS variables. */
export function Chart({
  label,
  options,
}: {
  label: string;
  options: (width: number) => PlotOptions;
}) {
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = place.current;
    if (!element) return;
    let drawnWidth = 0;
    // It also reports once at the start.
    const observer = new ResizeObserver(() => {
      if (element.clientWidth === drawnWidth) return;
      drawnWidth = element.clientWidth;
      element.replaceChildren(plot({ width: drawnWidth, ...options(drawnWidth) }));
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [options]);
  return <div className="chart" ref={place} role="img" aria-label={label} />;
}
