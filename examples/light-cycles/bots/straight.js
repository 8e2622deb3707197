// A bot to start from: it rides straight on until it must turn. `legal` lists the directions with a free cell ahead.
export function act({ seat, view, legal }) {
  const { heading } = view.riders[seat];
  return legal.includes(heading) ? heading : legal[0];
}
