// SPDX-License-Identifier: MIT
//   node main.js native|erim probe
//   node main.js native|erim OPTIONS-OF-SPEEDTEST1...
const [setup, ...words] = process.argv.slice(2);
const sqlite = require('/opt/erim/lib/sqlite.node');
sqlite.load(setup === 'erim');
if (words[0] === 'probe') {
  const buffer = Buffer.from('Node.js');
  sqlite.writeTo(buffer);
  console.log(buffer.toString('latin1', 0, 6));
} else {
  sqlite.speedtest(words.join(' '));
}
