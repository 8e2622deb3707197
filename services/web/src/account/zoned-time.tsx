/** In the reader's zone, which it names, since an admin and a class may be in different ones. */
export function ZonedTime({ at }: { at: string }) {
  const text = new Date(at).toLocaleString('en-GB', {
    day: 'numeric',
    month: 'short',
    year: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    timeZoneName: 'shortOffset',
  });
  return <time dateTime={at}>{text}</time>;
}
