# Results that differ from unpatched Linux's because the design forces them to.
#
#   reason     the design rule
#   only_with  the word of a variant's boot line that brings it about
#   tests      expressions for SUITE/PART/TEST, each with the result that the rule gives it
{}
