// Shows what its opponent showed last.
export function act({ seat, view }) {
  return view.last[1 - seat] ?? 'scissors';
}
