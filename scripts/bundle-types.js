// Writes the published types to dist/types. They import no other package, since none is installed for its types.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { inCheckout } from './checkout.js';

const ENTRY = inCheckout('libs', 'ludus', 'src', 'published.ts');
/** Its types are inferred from schemas and functions, so only the type checker can write them out. */
const INFERRED = inCheckout('libs', 'ludus', 'src', 'published-types.ts');

function declareInFull(file) {
  const base = JSON.parse(readFileSync(inCheckout('tsconfig.base.json'), 'utf8')).compilerOptions;
  const given = { ...base, lib: [...base.lib, 'dom'], types: [] };
  const { options } = ts.convertCompilerOptionsFromJson(given, inCheckout());
  const program = ts.createProgram([file], options);
  const checker = program.getTypeChecker();
  const exported = checker.getExportsOfModule(
    checker.getSymbolAtLocation(program.getSourceFile(file)),
  );
  const names = new Map(
    exported.map((symbol) => [checker.getDeclaredTypeOfSymbol(symbol), symbol.name]),
  );

  const refer = (type, indent) => names.get(type) ?? expand(type, indent);

  function declareField(field, indent) {
    const comment = ts.displayPartsToString(field.getDocumentationComment(checker));
    const name = /^\w+$/.test(field.name) ? field.name : JSON.stringify(field.name);
    const mark = field.flags & ts.SymbolFlags.Optional ? '?' : '';
    const line = `${name}${mark}: ${refer(checker.getTypeOfSymbol(field), indent)}`;
    return comment ? `/** ${comment} */\n${indent}${line}` : line;
  }

  function expand(type, indent) {
    if (type.flags & ts.TypeFlags.Any) throw new Error(`${file} has a type that is not known`);
    if (type.isUnion()) {
      const members = new Set(type.types.map((member) => refer(member, indent)));
      return [...members].join(' | ').replace('false | true', 'boolean');
    }
    if (checker.isArrayType(type))
      return `Array<${refer(checker.getTypeArguments(type)[0], indent)}>`;
    const [signature] = type.getCallSignatures();
    if (signature) {
      const parameters = signature.parameters.map((parameter) => declareField(parameter, indent));
      return `((${parameters.join(', ')}) => ${refer(signature.getReturnType(), indent)})`;
    }
    const isObject = type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection);
    if (!isObject || type.symbol?.name === 'AbortSignal') return checker.typeToString(type);
    const inner = `${indent}  `;
    const values = type.getStringIndexType();
    const fields = [
      ...type.getProperties().map((field) => declareField(field, inner)),
      ...(values ? [`[key: string]: ${refer(values, inner)}`] : []),
    ];
    return `{\n${fields.map((field) => `${inner}${field};\n`).join('')}${indent}}`;
  }

  return [...names].map(([type, name]) => `export type ${name} = ${expand(type, '')};\n`).join('');
}

/** Declares the entry and the modules that it imports, each by itself. */
export function writeDeclarations() {
  mkdirSync(inCheckout('dist', 'types'), { recursive: true });
  const files = new Set([ENTRY]);
  for (const file of files) {
    const declared =
      file === INFERRED
        ? declareInFull(file)
        : ts.transpileDeclaration(readFileSync(file, 'utf8'), {}).outputText;
    const text = declared.replace(
      /'(?:\.|@ludus\/(\w+))\/([\w-]+)(?:\.ts)?'/g,
      (_, library, name) => {
        const folder = library ? inCheckout('libs', library, 'src') : path.dirname(file);
        files.add(path.join(folder, `${name}.ts`));
        return `'./${name}.js'`;
      },
    );
    writeFileSync(inCheckout('dist', 'types', `${path.basename(file, '.ts')}.d.ts`), text);
  }
}
