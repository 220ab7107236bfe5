// Runs one test binary for wasm32-unknown-unknown, as Cargo's runner.
//
// That target has no output, arguments or unwinding. So Rust's own harness runs every test in
// silence, and traps at the first that fails.

import { readFileSync } from "node:fs";
import { basename } from "node:path";

// The harness had captured the panic's message, so it is still in memory.
function panicMessage(memory) {
  const bytes = Buffer.from(memory.buffer);
  const mark = " panicked at ";
  for (let at = bytes.indexOf(mark); at >= 0; at = bytes.indexOf(mark, at + 1)) {
    const text = bytes.toString("utf8", at + 1, at + 2000);
    const found = text.match(/^panicked at \S+:\d+:\d+:\n[^\0]*/);
    if (found) return found[0];
  }
  return "no panic: the memory or the stack may have run out";
}

// The test's name is far down the stack.
Error.stackTraceLimit = 60;

const path = process.argv[2];
const { instance } = await WebAssembly.instantiate(readFileSync(path));
const start = performance.now();
try {
  const status = instance.exports.main(0, 0);
  if (status !== 0) throw new Error(`the harness returned ${status}`);
  const seconds = (performance.now() - start) / 1000;
  console.log(`portable: ${basename(path)} passes in ${seconds.toFixed(1)} s`);
} catch (error) {
  console.error(`${panicMessage(instance.exports.memory)}\n${error.stack}`);
  process.exitCode = 1;
}
