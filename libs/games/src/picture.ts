/** What a game's `picture.tsx` is given. It changes none of it. */
export interface PictureProps<State, Action> {
  /** The position after this turn; if that ended a round, before the next is dealt. */
  state: State;
  /** The one before it. The start has none. */
  previous: State | undefined;
  /** This turn's, by seat. At the start there are none. */
  actions: readonly (Action | null)[];
  /** The bots' names, by seat. */
  names: readonly string[];
}

/** For a board that shares the height which the page gives a picture with `rest`, such as its caption. */
export const boardHeight = (rest = '0px') => `calc(var(--stage-height, 520px) - ${rest})`;

/** The page that shows a picture defines ten of these, for light and for dark. */
export const seatColour = (seat: number) => `var(--seat-${seat % 10})`;
