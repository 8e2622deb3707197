/** The present value of each series that a query gives. */
export async function askPrometheus(url, query) {
  const answer = await (
    await fetch(`${url}/api/v1/query?${new URLSearchParams({ query })}`)
  ).json();
  if (answer.status !== 'success') throw new Error(`${query}: ${answer.error}`);
  return answer.data.result.map(({ value }) => Number(value[1]));
}
