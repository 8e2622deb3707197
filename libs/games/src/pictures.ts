import type { ComponentType } from 'react';
import { Picture as Chess } from './chess/picture.tsx';
import { Picture as Connect4 } from './connect4/picture.tsx';
import { Picture as CrissCross } from './criss-cross/picture.tsx';
import { Picture as Filler } from './filler/picture.tsx';
import { Picture as Fruitbots } from './fruitbots/picture.tsx';
import { Picture as Hive } from './hive/picture.tsx';
import type { PictureProps } from './picture.ts';
import { Picture as Poker } from './poker/picture.tsx';
import { Picture as Uno } from './uno/picture.tsx';

export { seatColour, type PictureProps } from './picture.ts';

/** By the game's name. Kept out of the index, so that only a browser loads React. */
export const PICTURES: Readonly<Record<string, ComponentType<PictureProps<never, never>>>> = {
  fruitbots: Fruitbots,
  filler: Filler,
  'criss-cross': CrissCross,
  hive: Hive,
  poker: Poker,
  'poker-table': Poker,
  connect4: Connect4,
  uno: Uno,
  chess: Chess,
};
