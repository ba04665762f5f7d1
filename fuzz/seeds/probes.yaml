---
header:
functions:
  - name: 'f/1(*2)'
    blocks: [ { succ: [ { cnt: 3 } ] } ]
pseudo_probe_desc:
  - gs: [ 0x5 ]
...
