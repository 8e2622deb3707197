export function act({ legal }) {
  return legal[Math.floor(Math.random() * legal.length)];
}
