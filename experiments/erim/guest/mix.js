// Objects, closures, strings and the library's functions.
var sum = 0;
for (var round = 0; round < SIZE; round++) {
  var words = [];
  for (var i = 0; i < 100; i++)
    words.push({text: (i * 7919 % 1009).toString(16) + '-' + round, number: i});
  words.sort(function (a, b) { return a.text < b.text ? 1 : a.text > b.text ? -1 : 0; });
  JSON.parse(JSON.stringify(words)).forEach(function (word) {
    sum = (sum * 31 + word.text.replace(/[a-f]/g, '').length + word.number) % 1000003;
  });
}
print(sum);
