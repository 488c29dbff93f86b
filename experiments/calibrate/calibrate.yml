# What `iskios calibrate` times.

# The variants whose configurations give the two sequences, and the size of their stacks.
paper: pkk+xom+ss-swo
ours: iskios
stack_bytes: 16384

# The functions of shapes.c.
shapes:
  leaf: a loop calls one leaf
  several: a function makes four calls
  chain: calls nest 9 deep
  deep_chain: calls nest 49 deep
  callers: 64 callers of one leaf, in turn
  random_callers: the same, in random order
  early_exit: 15 of 16 paths make no call
  siblings: 4 functions alternate at one depth
  call_sites: one function, 4 sites in turn
  recursion: a binary tree of calls
