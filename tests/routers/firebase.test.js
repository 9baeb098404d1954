// superstatic, which is Firebase's own local server, on loopback.

import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { compareWith } from "./compare.js";
import { requestFrom } from "./loopback.js";
import { NAMES, barePath, urlPath } from "./site.js";

/** @import { AddressInfo } from "node:net" */
/** @import { Random } from "./random.js" */

const superstatic = createRequire(import.meta.url)("superstatic/lib/superstatic.js");

/** @param {Random} random */
function source(random) {
  const [a, b] = [random.pick(NAMES), random.pick(NAMES)];
  if (random.chance(0.15)) {
    return { regex: random.pick([`^/${a}/\\d+$`, `^/(?:${a}|${b})/[^/]*\\.html$`, `^/${a}.*$`]) };
  }
  const globs = [`/${a}/*`, `/${a}/**`, `/${a}{,/**}`, `/*/${a}`, `/**/${a}`, `/${a}/**/${b}/*`];
  globs.push(`/@(${a}|${b})`, `/{${a},${b}}/*.html`, "/**/*.@(png|jpg)", `/${a}/?`, "/[ab]/*");
  return {
    source: random.chance(0.3) ? barePath(random) + random.pick(["", "/"]) : random.pick(globs),
  };
}

/**
 * @param {Random} random
 * @param {string[]} files
 */
function redirect(random, files) {
  const [a, b] = [random.pick(NAMES), random.pick(NAMES)];
  if (random.chance(0.6)) {
    const destination = random.chance(0.1)
      ? "https://other.test/"
      : decodeURI(urlPath(random, files));
    return { ...source(random), destination };
  }
  return random.pick([
    { source: `/${a}/:page`, destination: `/${b}/:page` },
    { source: `/${a}/:rest*`, destination: `/${b}/:rest*` },
    { source: `/${a}/:rest+`, destination: "/:rest+" },
    { source: `/:first/${a}/:last`, destination: "/:last/:first" },
    { regex: `^/${a}/([^/]+)$`, destination: "/:1" },
    { regex: `^/${a}/(?<name>\\w+)\\.html$`, destination: `/${b}/:name` },
  ]);
}

compareWith("superstatic", {
  host: "firebase",
  sites: 60,
  ruleFiles(random, files) {
    const rewrite = () => ({
      ...(random.chance(0.2) ? { source: random.pick(["**", "!/a/**"]) } : source(random)),
      destination: random.chance(0.8) ? `/${random.pick(files)}` : barePath(random),
    });
    const hosting = {
      public: "public",
      cleanUrls: random.chance(0.5),
      trailingSlash: random.pick([true, false, undefined]),
      redirects: random.list(0, 4, () => redirect(random, files)),
      rewrites: random.list(0, 2, rewrite),
    };
    return { "firebase.json": JSON.stringify({ hosting }) };
  },
  async start({ directory, ruleFiles }) {
    // It would give its error page the status 404 even where that is asked for by name.
    const config = { ...JSON.parse(ruleFiles["firebase.json"]).hosting, errorPage: "/none" };
    const handle = superstatic({ cwd: directory, config, stack: "strict" });
    const server = createServer((request, response) => {
      handle(request, response, () => response.writeHead(404).end());
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const { port } = /** @type {AddressInfo} */ (server.address());
    return { request: (url) => requestFrom({ port }, url), stop: () => server.close() };
  },
});
