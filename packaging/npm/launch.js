#!/usr/bin/env node
// Runs the binary from the platform package that npm picked at install time.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";

/** @returns {string} */
function findBinary() {
  const name = `linkproof-${process.platform}-${process.arch}`;
  try {
    const file = process.platform === "win32" ? "linkproof.exe" : "linkproof";
    return createRequire(import.meta.url).resolve(`${name}/${file}`);
  } catch {
    return fail(
      `${name} is not installed: this platform has no build, or npm ran with --omit=optional`,
    );
  }
}

/**
 * @param {string} cause
 * @returns {never}
 */
function fail(cause) {
  console.error(`error: ${cause}`);
  process.exit(2);
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM"])) {
  process.once(signal, () => child.kill(signal));
}
child.on("error", (error) => fail(error.message));
child.on("exit", (status, signal) => {
  process.exitCode = status ?? 2;
  if (signal) process.kill(process.pid, signal);
});
