import { expect, it } from 'vitest';
import { BookPacker, BookShelf, admitBook } from './books.ts';

const textOf = (number) => `fen position ${number}`;
const NUMBERS = [...Array(5000).keys()];

function pack(numbers, inOrder = false) {
  const packer = new BookPacker();
  for (const number of numbers) packer.add({ text: textOf(number), key: String(Math.abs(number)) });
  return packer.pack(inOrder);
}

function shelfOf({ bytes }) {
  const sizes = [];
  const shelf = new BookShelf(async (_hash, { start, end }) => {
    sizes.push(end - start);
    return bytes.subarray(start, end);
  });
  return { shelf, sizes };
}

function readAll(book) {
  const { shelf } = shelfOf(book);
  return Promise.all(
    Array.from({ length: book.count }, (_, place) => shelf.openingAt(book, place)),
  );
}

it('keeps each opening once, as it first came', async () => {
  const book = pack([...NUMBERS, ...NUMBERS.map((number) => -number)], true);
  expect(book).toMatchObject({ count: 5000, inOrder: true });
  expect(await readAll(book)).toEqual(NUMBERS.map(textOf));
});

it('shuffles a book in one way, whatever the order of its lines', async () => {
  const book = pack(NUMBERS);
  expect(pack(NUMBERS.toReversed()).hash).toBe(book.hash);
  const numbers = (await readAll(book)).map((text) => Number(text.split(' ')[2]));
  expect(numbers.toSorted((one, other) => one - other)).toEqual(NUMBERS);
  // A stretch of 400 has a mean within three standard errors of the whole book's.
  const mean = numbers.slice(0, 400).reduce((sum, number) => sum + number) / 400;
  expect(Math.abs(mean - 2500)).toBeLessThan(220);
});

it('reads one block for a stretch of openings', async () => {
  const book = pack(NUMBERS, true);
  const { shelf, sizes } = shelfOf(book);
  for (let place = 0; place < 100; place++)
    expect(await shelf.openingAt({ ...book, first: 3100 }, place)).toBe(textOf(3100 + place));
  expect(sizes).toHaveLength(2);
  expect(sizes[1]).toBeLessThan(book.bytes.length / 4);
});

it('tells a damaged book', async () => {
  const book = pack(NUMBERS);
  for (const bytes of [Buffer.from('a book'), book.bytes.subarray(0, -1), Buffer.alloc(100)])
    expect(() => admitBook(bytes)).toThrow('this is not a book');
  book.bytes[200] ^= 1;
  await expect(shelfOf(book).shelf.openingAt(book, 0)).rejects.toThrow('is damaged');
});
