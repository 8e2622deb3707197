// For reading PGN without loading any game's rules.

export { LineError } from './book.ts';
export { PgnReader, type PgnGame } from './chess/pgn-reader.ts';
