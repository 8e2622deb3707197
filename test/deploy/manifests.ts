import { readdirSync } from 'node:fs';
import path from 'node:path';
import which from 'which';
import { parseAllDocuments } from 'yaml';
import { tempFolder, writeFiles } from '../files.ts';
import { ROOT, run } from './programs.ts';

const [kustomize] = [
  ['kustomize', 'build'],
  ['kubectl', 'kustomize'],
].filter(([program]) => which.sync(program, { nothrow: true }));

export const hasKustomize = kustomize !== undefined;
export const OVERLAYS = readdirSync(path.join(ROOT, 'k8s/overlays')).map(
  (name) => `overlays/${name}`,
);

/** The objects of a folder in k8s/. */
export async function render(folder) {
  const text = await run([...kustomize, path.resolve(ROOT, 'k8s', folder)]);
  return parseAllDocuments(text).map((document) => document.toJS());
}

/** As an operator's own overlay would. */
export function combine(...components) {
  const folder = tempFolder();
  const from = (name) => path.relative(folder, path.join(ROOT, 'k8s', name));
  const kustomization = {
    resources: [from('base')],
    components: components.map((name) => from(`components/${name}`)),
  };
  return render(writeFiles(folder, { 'kustomization.yaml': JSON.stringify(kustomization) }));
}

export const workloadsIn = (objects) => objects.filter(({ spec }) => spec?.template);
