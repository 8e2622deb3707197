import * as z from 'zod';

const TIME =
  /^(\d{4})-?(\d\d)-?(\d\d)(?:[T ](\d\d):?(\d\d)(?::?(\d\d(?:\.\d+)?))? ?(?:(Z|UTC)|([+-]\d\d)(?::?(\d\d))?)?)?$/;

/** A day or a time of ISO 8601, as people type it. Without a zone, `iso` is in UTC. */
export function parseTime(text: string): { iso: string; hasZone: boolean } | undefined {
  const [
    ,
    year,
    month,
    day,
    hour = '00',
    minute = '00',
    second = '00',
    utc,
    hours,
    minutes = '00',
  ] = TIME.exec(text.trim().toUpperCase()) ?? [];
  const zone = hours === undefined ? 'Z' : `${hours}:${minutes}`;
  const written = `${[year, month, day].join('-')}T${hour}:${minute}:${second}${zone}`;
  const { data: iso } = z.iso.datetime({ offset: true }).safeParse(written);
  return iso === undefined ? undefined : { iso, hasZone: (utc ?? hours) !== undefined };
}
