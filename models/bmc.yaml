# What each built-in model must find. Run it with `bmc test models/bmc.yaml`.
version: 1
cases:
  - {spec: all-fixes, expect: proved}
  - {spec: finding4, depth: 21, expect: violation, property: AckedEditsStay, steps: 21}
  - {spec: finding3, depth: 18, expect: violation, property: AckedEditsStay, steps: 17}
  - {spec: finding2, depth: 18, expect: violation, property: AckedEditsStay, steps: 10}
  - {spec: finding1, depth: 18, expect: violation, property: AckedEditsStay, steps: 10}
  - {spec: fencing, depth: 18, expect: ok}
  - {spec: fencing-broken, depth: 18, expect: violation, property: StoredEditsStay, steps: 16}
  - {spec: session-holdings, expect: proved}
  - {spec: session-memory, expect: violation, property: ReconnectConverges, steps: 3}
  - {spec: session-memory-full, expect: violation, property: NoRedundantDelivery, steps: 4}
