import '../styles/index.css';
import type { ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { Boundary } from './states.tsx';
import { Standalone } from './page.tsx';

/** The data that the command wrote into a self-contained file. */
export const embedded = (): unknown =>
  JSON.parse(document.getElementById('data')?.textContent ?? 'null');

export function showStandalone(page: ReactNode): void {
  createRoot(document.getElementById('root') ?? document.body).render(
    <Standalone value>
      <main>
        <Boundary>{page}</Boundary>
      </main>
    </Standalone>,
  );
}
