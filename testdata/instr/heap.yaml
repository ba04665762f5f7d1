---
HeapProfileRecords:
  - GUID:            _ZN3zoo4FeedEi # zoo::Feed(int)
    AllocSites:
      - Callstack:
          - { Function: _ZN3zoo4FeedEi, LineOffset: 1, Column: 12, IsInlineFrame: false }
          - { Function: main, LineOffset: 4, Column: 3, IsInlineFrame: false }
        MemInfoBlock:
          AllocCount:      7
          TotalSize:       448
          TotalLifetime:   1000000
          TotalLifetimeAccessDensity: 0
  - GUID:            main
    CallSites:
      - Frames:
          - { Function: main, LineOffset: 4, Column: 3, IsInlineFrame: false }
        CalleeGuids:     [ 0xFEED ]
DataAccessProfiles:
  SampledRecords:
    - Symbol:          _ZN3zoo3hayE # zoo::hay
      AccessCount:     100
      Locations:
        - FileName:        zoo.cc
          Line:            22
    - Hash:            101010
      AccessCount:     200
  KnownColdSymbols:
    - _ZN3zoo6troughE # zoo::trough
  KnownColdStrHashes: [ 999 ]
...
