import Markdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { paths } from '../app/paths.ts';
import { Card, Page } from '../ui/page.tsx';
import { Empty, Fetched } from '../ui/states.tsx';
import './ladders.css';
import { useRules } from './live.ts';

/** The library shows HTML as text, and empties a link that could run a script. */
const COMPONENTS: Components = {
  // The page has its own title.
  h1: 'h2',
  a: ({ href, children }) => (
    <a href={href === '' ? undefined : href} rel="noreferrer">
      {children}
    </a>
  ),
  // To fetch it would tell another site who reads the rules.
  img: ({ src, alt }) => (
    <a href={src === '' ? undefined : src} rel="noreferrer">
      {alt === '' ? 'picture' : alt}
    </a>
  ),
};

export function RulesPage({ name }: { name: string }) {
  const crumbs = [
    { label: 'Ladders', to: paths.ladders },
    { label: name, to: paths.ladder(name) },
  ];
  return (
    <Page title="Rules" crumbs={crumbs}>
      <Card>
        <Fetched query={useRules(name)}>
          {({ rules }) =>
            rules === undefined ? (
              <Empty title="This ladder has no rules page" />
            ) : (
              <article className="rules">
                <Markdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
                  {rules}
                </Markdown>
              </article>
            )
          }
        </Fetched>
      </Card>
    </Page>
  );
}
