import type { ComponentType } from 'react';
import type { PictureProps } from './picture.ts';

export { seatColour, type PictureProps } from './picture.ts';

/** By the game's name. Kept out of the index, so that only a browser loads React. */
export const PICTURES: Readonly<Record<string, ComponentType<PictureProps<never, never>>>> = {};
