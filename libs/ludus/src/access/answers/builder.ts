// An answer is built from a table with a rule for each field of its contract. A contract that gains a
// field, even an optional one, does not compile until its table says who may see it.

import type { Page } from '@ludus/contracts';

/** The rule for a field that every reader of the answer sees as it is. */
export const SHOWN = Symbol('shown');

type Scalar = string | number | boolean | null | undefined;

/** Scalars, and lists and dictionaries of them. Anything else has fields, and needs a table of its own. */
type IsFlat<Value> = Value extends Scalar | readonly (Scalar | readonly Scalar[])[]
  ? true
  : string extends keyof Value
    ? Value[keyof Value] extends Scalar
      ? true
      : false
    : false;

/** A function is not called for a field that is null or absent. */
type Rule<Value, View, Answer> =
  | (false extends IsFlat<Value> ? never : typeof SHOWN)
  | ((value: NonNullable<Value>, view: View, record: Answer) => Value);

export type Rules<Answer, View = unknown> = {
  readonly [Field in keyof Required<Answer>]: Rule<Answer[Field], View, Answer>;
};

/** It refuses a wider type, whose further fields it would drop unnoticed. */
export type Builder<Answer, View> = <Given extends Answer>(
  record: Given & Record<Exclude<keyof Given, keyof Answer>, never>,
  view: View,
) => Answer;

type AnyRule = typeof SHOWN | ((value: unknown, view: unknown, record: unknown) => unknown);

/** Whatever is stored and has no rule stays out of the answer. */
export function builder<Answer extends object, View = unknown>(
  rules: Rules<Answer, View>,
): Builder<Answer, View> {
  const ruleOf = new Map(Object.entries(rules as Record<string, AnyRule>));
  return (record, view) => {
    const answer: Record<string, unknown> = {};
    for (const [field, stored] of Object.entries<unknown>(record)) {
      const rule = ruleOf.get(field);
      if (!rule || stored === undefined) continue;
      const value = rule === SHOWN || stored === null ? stored : rule(stored, view, record);
      if (value !== undefined) answer[field] = value;
    }
    return answer as Answer;
  };
}

export const listOf =
  <Item, View>(build: Builder<Item, View>) =>
  <Given extends Item>(
    items: readonly (Given & Record<Exclude<keyof Given, keyof Item>, never>)[],
    view: View,
  ): Item[] =>
    items.map((item) => build<Given>(item, view));

export function showPage<Item, View>(
  { items, next }: Page<Item>,
  show: (item: NoInfer<Item>, view: View) => NoInfer<Item>,
  view: View,
): Page<Item> {
  return { items: items.map((item) => show(item, view)), next };
}
