import { existsSync, readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';

const ROOT = path.dirname(import.meta.dirname);
const INDEX = 'docs/README.md';
const SOURCE_FOLDERS = [
  'bench',
  'bin',
  'deploy',
  'examples',
  'k8s',
  'libs',
  'scripts',
  'services',
  'test',
];

const read = (file) => readFileSync(path.join(ROOT, file), 'utf8');
const captures = (text, pattern) => [...text.matchAll(pattern)].map(([, capture]) => capture);

function filesIn(folder) {
  return readdirSync(path.join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
    const file = `${folder}/${entry.name}`;
    if (entry.name === 'node_modules') return [];
    return entry.isDirectory() ? filesIn(file) : [file];
  });
}

/** In a block of code, `#` starts no heading and brackets make no link. */
const proseOf = (page) => read(page).replace(/^ *```[^]*?^ *```/gm, '');

/** As GitHub makes them from the headings, numbering those that repeat. */
function anchorsOf(page) {
  const slugs = captures(proseOf(page), /^#+ (.*)$/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier === 0 ? slug : `${slug}-${earlier}`;
  });
}

/** Where a page's relative links lead, as paths from the root with their anchors. */
const targetsOf = (page) =>
  captures(proseOf(page), /\]\(([^)\s]+)\)/g)
    .filter((link) => !URL.canParse(link))
    .map((link) => (link.startsWith('#') ? page + link : path.join(path.dirname(page), link)));

function leadsSomewhere(target) {
  const [file, anchor] = target.split('#');
  if (!existsSync(path.join(ROOT, file))) return false;
  return anchor === undefined || anchorsOf(file).includes(anchor);
}

const manual = filesIn('docs').filter((file) => file.endsWith('.md'));

it.each(['README.md', 'CHANGELOG.md', ...manual])('has no broken link in %s', (page) => {
  expect(targetsOf(page).filter((target) => !leadsSomewhere(target))).toEqual([]);
});

it('has every page that the source names', () => {
  const mentions = ['docker-compose.yml', ...SOURCE_FOLDERS.flatMap(filesIn)]
    // What a release made names the pages of that release.
    .filter((file) => !file.startsWith('test/released/'))
    .flatMap((file) =>
      captures(read(file), /\b(docs\/[\w/-]+\.md(?:#[\w-]+)?)/g).map((target) => ({
        file,
        target,
      })),
    );
  expect(mentions).not.toEqual([]);
  expect(mentions.filter(({ target }) => !leadsSomewhere(target))).toEqual([]);
});

it('lists every page in the index', () => {
  const listed = [INDEX, ...targetsOf(INDEX)];
  expect(manual.filter((page) => !listed.includes(page))).toEqual([]);
});
