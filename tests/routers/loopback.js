// Requests to a server that a test has started on this machine.

import { get } from "node:http";
import { text } from "node:stream/consumers";
import { ORIGIN } from "./compare.js";

/** @import { Reply } from "./compare.js" */

/**
 * Asks for the path and query of `url`, exactly as they are spelled.
 * @param {{port: number} | {socketPath: string}} server
 * @param {URL} url
 * @returns {Promise<Reply>}
 */
export function requestFrom(server, url) {
  const options = { ...server, host: "127.0.0.1", path: url.pathname + url.search, agent: false };
  return new Promise((resolve, reject) => {
    get({ ...options, headers: { host: new URL(ORIGIN).host } }, (response) => {
      const { statusCode: status = 0, headers } = response;
      text(response).then((body) => resolve({ status, location: headers.location, body }), reject);
    }).on("error", reject);
  });
}
