// SPDX-License-Identifier: MIT
// Keeps a password where the rest of the program cannot read it.
//   cc password.c $(pkg-config --cflags --libs erim)
#include <erim.h>
#include <stdio.h>

enum { LENGTH = 16 };

ERIM_ENTRY(ERIM_SECRET_0, bool, remember, (const char *password)) {
  char **kept = erim_root(ERIM_SECRET_0);
  if (*kept || !erim_is_outside(password, LENGTH) ||
      !(*kept = erim_malloc(LENGTH)))
    return false;
  for (int i = 0; i < LENGTH; i++)
    (*kept)[i] = password[i];
  return true;
}

ERIM_ENTRY(ERIM_SECRET_0, bool, is_right, (const char *guess)) {
  const char *kept = *(char **)erim_root(ERIM_SECRET_0);
  if (!kept || !erim_is_outside(guess, LENGTH))
    return false;
  char difference = 0;
  for (int i = 0; i < LENGTH; i++)
    difference |= kept[i] ^ guess[i];
  return !difference;
}

int main(void) {
  static const char guesses[][LENGTH] = {"open sesame", "open barley"};
  if (erim_create(ERIM_SECRET_0)) {
    fprintf(stderr, "error: %s\n", erim_error());
    return 1;
  }
  remember(guesses[0]);
  for (int i = 0; i < 2; i++)
    printf("%s: %s\n", guesses[i], is_right(guesses[i]) ? "right" : "wrong");
}
