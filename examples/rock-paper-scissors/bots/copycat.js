// Shows what its opponent showed last.
export function act({ seat, view }) {
  return view.history.at(-1)?.[1 - seat] ?? 'scissors';
}
