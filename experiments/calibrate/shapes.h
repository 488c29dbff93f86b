#ifndef SHAPES_H
#define SHAPES_H

/* Returns the number of calls that it made. */
typedef unsigned long shape_function(unsigned long turns, unsigned long seed);

/* A table of these ends with one that has no name. */
struct shape {
  const char *name;
  shape_function *run;
};

#endif
