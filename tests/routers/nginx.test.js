// nginx with the index files of Debian's default site, on a socket in the test's own directory.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { compareWith } from "./compare.js";
import { requestFrom } from "./loopback.js";
import { barePath, urlPath } from "./site.js";

const TEMPORARY_PATHS = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];

compareWith("nginx", {
  host: "plain",
  sites: 40,
  moreFiles: (random) => [
    "100%.png",
    "a b.html",
    ...random.list(3, 6, () => `${barePath(random).slice(1)}/index.htm`),
  ],
  ruleFiles: () => ({ "public/_redirects": "/* /index.html 200!" }),
  url(random, files) {
    const url = urlPath(random, files);
    if (random.chance(0.8)) return url;
    return random.pick([
      "/100%.png",
      "/a%zz",
      `${url}?q=%`,
      url.toUpperCase(),
      url.replace("a", "%61"),
      url.replace(/(?<=.)\//, "//"),
    ]);
  },
  async start({ directory }) {
    const socketPath = join(directory, "nginx.socket");
    writeFileSync(
      join(directory, "nginx.conf"),
      `daemon off; master_process off; pid nginx.pid; events {}
       http {
         access_log off; absolute_redirect off;
         ${TEMPORARY_PATHS.map((kind) => `${kind}_temp_path temporary;`).join(" ")}
         server { listen unix:${socketPath}; root public; index index.html index.htm; }
       }`,
    );
    const server = spawn("nginx", ["-p", directory, "-c", "nginx.conf", "-e", "error.log"], {
      env: { PATH: `${process.env.PATH}:/usr/sbin` },
      stdio: "inherit",
    });
    await once(server, "spawn");
    while (!existsSync(join(directory, "nginx.pid"))) {
      if (server.exitCode !== null) throw new Error("nginx did not start");
      await setTimeout(5);
    }
    return {
      request: (url) => requestFrom({ socketPath }, url),
      stop: () => server.kill() && once(server, "exit"),
    };
  },
});
