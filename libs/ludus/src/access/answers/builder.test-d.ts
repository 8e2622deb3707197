// The type checker runs this: each way of passing over a field must fail to compile.

import { SHOWN, builder, listOf } from './builder.ts';

interface Seat {
  bot: string;
}
type Wider = Seat & { parameters?: number };

const showSeat = builder<Seat>({ bot: SHOWN });

builder<{ seat: Seat; seats: Seat[] }>({ seat: showSeat, seats: listOf(showSeat) });

// @ts-expect-error An optional field needs a rule too.
builder<Wider>({ bot: SHOWN });

// @ts-expect-error A nested record cannot be shown as it is.
builder<{ seat: Seat }>({ seat: SHOWN });

// @ts-expect-error Nor can a list of them.
builder<{ seats: Seat[] }>({ seats: SHOWN });

// @ts-expect-error Nor a dictionary.
builder<{ seats: Record<string, Seat> }>({ seats: SHOWN });

// @ts-expect-error A narrower type's builder would drop a field.
builder<{ seat: Wider }>({ seat: showSeat });

// @ts-expect-error Also in a list.
builder<{ seats: Wider[] }>({ seats: listOf(showSeat) });
