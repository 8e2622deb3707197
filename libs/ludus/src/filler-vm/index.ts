// The two referees that `filler_vm` stands in for. Like the originals, they run bots with no sandbox.

export { playEduGame } from './edu-referee.ts';
export { launch, personAtTerminal, type Player } from './players.ts';
export { playSchoolGame } from './school-referee.ts';
