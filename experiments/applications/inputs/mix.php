<?php
// Calls, strings and tables: the interpreter's own work, with hardly a system call.

function fibonacci(int $number): int
{
    return $number < 2 ? $number : fibonacci($number - 1) + fibonacci($number - 2);
}

function is_right(): bool
{
    $text = implode(' ', array_map(fn ($number) => 'word' . $number % 100, range(0, 999)));
    $words = explode(' ', strtoupper($text));
    sort($words);
    $counts = [];
    foreach ($words as $word) {
        $counts[$word] = ($counts[$word] ?? 0) + 1;
    }
    return fibonacci(15) === 610 && count($counts) === 100 && $counts['WORD7'] === 10;
}

$right = 0;
for ($round = 0; $round < (int) $argv[1]; $round++) {
    $right += (int) is_right();
}
echo "right $right\n";
