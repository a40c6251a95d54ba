image: office.pgm
mode: trinary
resolution: 0.25
origin: [-3.0, -1.5, 0.0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
