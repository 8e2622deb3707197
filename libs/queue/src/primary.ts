/** By a line of the answer to INFO. Each of these would take a connection, and fail at the first job. */
const UNFIT: readonly (readonly [RegExp, string])[] = [
  [
    /^cluster_enabled:1/m,
    'it is in cluster mode, where one script cannot reach all the keys of a queue. Use a single primary',
  ],
  [/^(redis|server)_mode:sentinel/m, "it is a Sentinel. Give its primary's address"],
  [/^role:slave/m, "it is a replica. Give its primary's address"],
];

export function requirePrimary(info: string): void {
  const [, problem] = UNFIT.find(([line]) => line.test(info)) ?? [];
  if (problem !== undefined) throw new Error(problem);
}
