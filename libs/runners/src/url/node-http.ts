/** An `import` of it would also load `fetch`, and take a tenth of a short run. */
export const nodeHttp = () => process.getBuiltinModule('node:http');
