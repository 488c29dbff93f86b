# ERIM's Table 5. docs/erim.md explains the fields.
kind: erim
seconds: 90
unit: ns
benchmarks:
  speedtest1:
    script: sqlite
    rows: ["100", "110", "120", "130", "140", "142", "145", "150", "160", "161", "170", "180", "190",
           "200", "210", "230", "240", "250", "260", "270", "280", "290", "300", "310", "320", "400",
           "410", "500", "510", "520", "980", "990"]
    setups: [native, erim]
    gated: {erim: native}
    small: {SIZE: 4}
    # Four times the default, as in the paper.
    full: {SIZE: 400}
