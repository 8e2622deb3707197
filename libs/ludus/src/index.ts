export { readClassList } from './accounts/class-list.ts';
export { Tokens } from './accounts/tokens.ts';
export { createStoredApi } from './stored-api.ts';
export { HEAD_ROWS, TableReader, textIn, type Row } from './table-reader.ts';
