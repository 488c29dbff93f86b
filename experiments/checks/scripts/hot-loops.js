// SPDX-License-Identifier: MIT
// Runs one loop as JavaScript and as WebAssembly, until V8 has optimised each.
// Needs --allow-natives-syntax, with which V8 tells what it has compiled.
"use strict";
const fs = require("fs");

const STEPS = 20000;
const PATIENCE_MS = 120000;
const TURBOFAN = 1 << 6;

function sumUpTo(n) {
  let sum = 0;
  do sum += n;
  while (--n);
  return sum;
}

const wasm = Buffer.from(
  [
    "0061736d01000000",
    "01060160017f017f", // one type: i32 -> i32
    "03020100", // one function
    "0707010373756d0000", // exported as "sum"
    "0a1b011901017f", // its body, with one local
    "0340", // loop
    "200120006a2101", // sum += n
    "200041016b22000d00", // again if --n
    "0b20010b", // return sum
  ].join(""),
  "hex",
);

function heat(name, loop, isOptimised) {
  const sums = new Set();
  const giveUp = Date.now() + PATIENCE_MS;
  while (!isOptimised(loop) && Date.now() < giveUp) sums.add(loop(STEPS));
  sums.add(loop(STEPS));
  console.log(`${name}: sums=${[...sums]} optimised=${isOptimised(loop)}`);
}

function keysOfCode() {
  const mappings = fs.readFileSync("/proc/self/smaps", "latin1");
  const found = mappings.matchAll(/^\S+ rwxp [^]*?^ProtectionKey: +(\d+)/gm);
  return [...new Set(Array.from(found, (match) => Number(match[1])))];
}

heat("javascript", sumUpTo, (f) => (%GetOptimizationStatus(f) & TURBOFAN) !== 0);
const { sum } = new WebAssembly.Instance(new WebAssembly.Module(wasm)).exports;
heat("webassembly", sum, (f) => %IsTurboFanFunction(f));
console.log(`highest key on code: ${Math.max(...keysOfCode())}`);
