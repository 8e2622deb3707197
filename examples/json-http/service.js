// A bot for any game, as a web service that remembers nothing:
//
//   PORT=5000 node examples/json-http/service.js
//   ludus run connect4 http://127.0.0.1:5000 builtin:random

import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** Goes round the list of legal actions. */
const act = ({ legal, sequence }) => legal[sequence % legal.length];

const server = createServer(async (request, response) => {
  try {
    response.end(JSON.stringify(act(await json(request))));
  } catch (error) {
    response.writeHead(400).end(error.message);
  }
});
server.listen(Number(process.env.PORT ?? 5000), '127.0.0.1', () =>
  console.log(`listening on http://127.0.0.1:${server.address().port}`),
);
