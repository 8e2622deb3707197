import { InputError, messageOf } from '@ludus/contracts';
import { readFileSync, writeFileSync } from 'node:fs';

declare const LUDUS_BUNDLE_URL: string;

/** It can reach nothing outside itself. */
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; worker-src blob:; img-src data:";

export const readBundled = (name: string) =>
  readFileSync(new URL(`web/${name}`, LUDUS_BUNDLE_URL), 'utf8');

/** Writes one of the web app's self-contained pages, with the data that it shows. */
export function writeHtmlFile(file: string, page: 'report' | 'replay', data: unknown): void {
  // The bundler has made sure that neither holds its own end tag.
  const bundled = (extension: string) => readBundled(`${page}.${extension}`);
  const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="content-security-policy" content="${POLICY}">
<title>Ludus</title>
<style>${bundled('css')}</style>
<div id="root"></div>
<noscript>This page needs JavaScript.</noscript>
<script type="application/json" id="data">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>
<script>${bundled('js')}</script>
</html>
`;
  try {
    writeFileSync(file, html);
  } catch (error) {
    throw new InputError(`cannot write ${file}: ${messageOf(error)}`);
  }
}
