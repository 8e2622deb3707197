export * from './fault.ts';
export * from './game.ts';
export * from './lines.ts';
export * from './match-loop.ts';
export * from './options.ts';
export * from './protocol.ts';
export * from './random.ts';
export * from './replay.ts';
